from collections import namedtuple

platform = "linux"
maxsize = 2**63 - 1
_Version = namedtuple("_Version", "major minor micro")
version_info = _Version(3, 12, 0)


class float_info:
    epsilon, max, min = 2.0**-52, 1.7976931348623157e308, 2.0**-1022


# What a file adds is searched for modules.
path: list[str] = []

_INSTALLED = (
    " __future__ einops numpy typing_extensions abc argparse array ast asyncio atexit base64 bdb binascii bisect bz2"
    " cProfile calendar cmath cmd code codecs codeop colorsys compileall concurrent configparser contextvars copyreg"
    " csv ctypes curses datetime dbm decimal difflib dis doctest email encodings ensurepip errno faulthandler fcntl"
    " filecmp fileinput fnmatch fractions ftplib gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac"
    " html http imaplib io ipaddress json keyword linecache locale lzma mailbox marshal mimetypes mmap modulefinder"
    " multiprocessing netrc ntpath numbers opcode optparse pdb pickle pickletools pkgutil plistlib poplib posix"
    " posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline"
    " reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib"
    " socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sysconfig syslog"
    " tabnanny tarfile tempfile termios textwrap threading time timeit token tokenize tomllib trace traceback"
    " tracemalloc tty unicodedata unittest urllib uuid venv wave weakref webbrowser wsgiref xml xmlrpc zipapp"
    " zipfile zipimport zlib zoneinfo "
)


def _is_installed(module: str) -> bool:
    """Whether importing it succeeds, although the reader knows nothing of what is in it."""
    return f" {module} " in _INSTALLED
