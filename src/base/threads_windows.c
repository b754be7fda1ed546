// Threads on Windows, with the system's own calls, so that the DLL needs no other beside it.
#include "base/threads.h"

#if defined(_WIN32) && !defined(ESK_NO_THREADS)

#include <process.h>
#include <stddef.h>
#include <stdint.h>

// Declared here, since the macros of windows.h would spoil the files after this one when the core is built as one.
__declspec(dllimport) void __stdcall AcquireSRWLockExclusive(esk_lock *lock);
__declspec(dllimport) void __stdcall ReleaseSRWLockExclusive(esk_lock *lock);
__declspec(dllimport) int __stdcall SleepConditionVariableSRW(esk_signal *signal, esk_lock *lock,
                                                              unsigned long milliseconds, unsigned long flags);
__declspec(dllimport) void __stdcall WakeAllConditionVariable(esk_signal *signal);
__declspec(dllimport) unsigned long __stdcall WaitForSingleObject(void *handle, unsigned long milliseconds);
__declspec(dllimport) int __stdcall CloseHandle(void *handle);
__declspec(dllimport) void *__stdcall GetCurrentProcess(void);
__declspec(dllimport) int __stdcall GetProcessAffinityMask(void *process, uintptr_t *allowed, uintptr_t *all);
__declspec(dllimport) unsigned long __stdcall GetActiveProcessorCount(unsigned short group);

#define WINDOWS_FOREVER 0xffffffffUL
#define WINDOWS_ALL_GROUPS 0xffff

/// As on Linux, whatever the host's program asks for its own threads. The flag makes it address space alone.
#define WINDOWS_STACK_BYTES (8U << 20)
#define WINDOWS_ONLY_RESERVE 0x10000

void esk_lock_init(esk_lock *lock) {
    *lock = (esk_lock){NULL};
}

void esk_lock_destroy(esk_lock *lock) {
    (void)lock;
}

void esk_lock_take(esk_lock *lock) {
    AcquireSRWLockExclusive(lock);
}

void esk_lock_give(esk_lock *lock) {
    ReleaseSRWLockExclusive(lock);
}

void esk_signal_init(esk_signal *signal) {
    *signal = (esk_signal){NULL};
}

void esk_signal_destroy(esk_signal *signal) {
    (void)signal;
}

void esk_signal_wait(esk_signal *signal, esk_lock *lock) {
    (void)SleepConditionVariableSRW(signal, lock, WINDOWS_FOREVER, 0);
}

void esk_signal_all(esk_signal *signal) {
    WakeAllConditionVariable(signal);
}

static unsigned __stdcall enter_windows_thread(void *started) {
    const esk_thread *thread = started;
    thread->run(thread->argument);
    return 0;
}

bool esk_thread_start(esk_thread *thread, void *(*run)(void *), void *argument) {
    thread->run = run, thread->argument = argument;
    thread->handle =
        _beginthreadex(NULL, WINDOWS_STACK_BYTES, enter_windows_thread, thread, WINDOWS_ONLY_RESERVE, NULL);
    return thread->handle != 0;
}

void esk_thread_join(esk_thread thread) {
    void *handle = (void *)thread.handle; // NOLINT(performance-no-int-to-ptr): the C library gives it as a number.
    (void)WaitForSingleObject(handle, WINDOWS_FOREVER);
    (void)CloseHandle(handle);
}

/// A mask covers one group of 64 at most, so it counts only if it leaves some out.
int esk_processor_count(void) {
    uintptr_t allowed = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != 0 && allowed != all)
        return __builtin_popcountll(allowed);
    const unsigned long active = GetActiveProcessorCount(WINDOWS_ALL_GROUPS);
    return active > 1 ? (int)active : 1;
}

#endif
