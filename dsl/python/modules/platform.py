def system() -> str:
    return "Linux"


def python_version() -> str:
    return "3.12.0"
