// Runs a command, and writes its CPU time in microseconds and its peak memory in KiB to a file.
// A child's peak counts the pages of the process that forked it, so that process must be tiny.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define RSS_UNITS_PER_KIB 1024
#else
#define RSS_UNITS_PER_KIB 1
#endif

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: measure REPORT COMMAND...\n", stderr);
        return 2;
    }
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    FILE *report;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !(report = fopen(argv[1], "w"))) {
        perror("measure");
        return 2;
    }
    const long long seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    const long long micros = seconds * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    fprintf(report, "%lld %ld\n", micros, usage.ru_maxrss / RSS_UNITS_PER_KIB);
    fclose(report);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
