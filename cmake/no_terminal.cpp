// LLVM's streams ask terminfo whether a terminal has colours. Tegula never prints through them, so it answers for
// itself that there is no terminal, and needs no libtinfo at run time.

extern "C" {
int setupterm(const char*, int, int*) { return -1; }
int tigetnum(const char*) { return -1; }
void* set_curterm(void*) { return nullptr; }
int del_curterm(void*) { return 0; }
}
