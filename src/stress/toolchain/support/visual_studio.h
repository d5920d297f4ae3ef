/* What Visual Studio gives a solution without being asked, for the compilers that do not. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef _WIN32
#define __int64 long long
#define _countof(array) (sizeof(array) / sizeof *(array))
#define printf_s printf
#define fopen_s(file, name, mode) (!(*(file) = fopen(name, mode)))
#define freopen_s(file, name, mode, stream) (!(*(file) = freopen(name, mode, stream)))
#define memcpy_s(to, room, from, size) (memcpy(to, from, size), 0)
#define scanf_s(...) rulesim_fscanf_s(stdin, __VA_ARGS__)
#define fscanf_s rulesim_fscanf_s

/* As fscanf, but the size of its buffer follows the argument for each %c, %s and %[. */
static int rulesim_fscanf_s(FILE *file, const char *format, ...) {
    void *to[16] = {0};
    size_t used = 0;
    const char *at = format;
    va_list args;
    va_start(args, format);
    while (used < _countof(to) && (at = strchr(at, '%'))) {
        if (*++at == '%' || *at == '*') {
            at++;
            continue;
        }
        at += strspn(at, "0123456789hlLjzt");
        to[used++] = va_arg(args, void *);
        if (*at == 'c' || *at == 's' || *at == '[') (void)va_arg(args, unsigned);
    }
    va_end(args);
    return fscanf(file, format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8],
                  to[9], to[10], to[11], to[12], to[13], to[14], to[15]);
}
#endif
