#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sched_getaffinity
#endif

#include "base/threads.h"

#include <stddef.h>

#ifdef ESK_NO_THREADS

void esk_lock_init(esk_lock *lock) {
    atomic_init(lock, false);
}

void esk_lock_destroy(esk_lock *lock) {
    (void)lock;
}

void esk_lock_take(esk_lock *lock) {
    while (atomic_exchange(lock, true)) {
    }
}

void esk_lock_give(esk_lock *lock) {
    atomic_store(lock, false);
}

void esk_signal_init(esk_signal *signal) {
    (void)signal;
}

void esk_signal_destroy(esk_signal *signal) {
    (void)signal;
}

void esk_signal_wait(esk_signal *signal, esk_lock *lock) {
    (void)signal;
    esk_lock_give(lock);
    esk_lock_take(lock);
}

void esk_signal_all(esk_signal *signal) {
    (void)signal;
}

bool esk_thread_start(esk_thread *thread, void *(*run)(void *), void *argument) {
    (void)thread, (void)run, (void)argument;
    return false;
}

void esk_thread_join(esk_thread thread) {
    (void)thread;
}

int esk_processor_count(void) {
    return 1;
}

#elif !defined(_WIN32)

#include <sched.h>
#include <unistd.h>

// With default attributes, and used correctly, none of the pthread calls on locks and signals can fail.

void esk_lock_init(esk_lock *lock) {
    pthread_mutex_init(lock, NULL);
}

void esk_lock_destroy(esk_lock *lock) {
    pthread_mutex_destroy(lock);
}

void esk_lock_take(esk_lock *lock) {
    pthread_mutex_lock(lock);
}

void esk_lock_give(esk_lock *lock) {
    pthread_mutex_unlock(lock);
}

void esk_signal_init(esk_signal *signal) {
    pthread_cond_init(signal, NULL);
}

void esk_signal_destroy(esk_signal *signal) {
    pthread_cond_destroy(signal);
}

void esk_signal_wait(esk_signal *signal, esk_lock *lock) {
    pthread_cond_wait(signal, lock);
}

void esk_signal_all(esk_signal *signal) {
    pthread_cond_broadcast(signal);
}

bool esk_thread_start(esk_thread *thread, void *(*run)(void *), void *argument) {
    return pthread_create(thread, NULL, run, argument) == 0;
}

void esk_thread_join(esk_thread thread) {
    pthread_join(thread, NULL);
}

int esk_processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

#endif
