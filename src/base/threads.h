// The little that the library needs from the system's threads. With ESK_NO_THREADS it never starts one.
#ifndef ESK_BASE_THREADS_H
#define ESK_BASE_THREADS_H

#include <stdbool.h>

#ifdef ESK_NO_THREADS
#include <stdatomic.h>

// The host may still call from several threads of its own, so a lock spins.
typedef atomic_bool esk_lock;
typedef char esk_signal, esk_thread;
#elif defined(_WIN32)
#include <stdint.h>

/// An SRWLOCK, or a CONDITION_VARIABLE.
typedef struct esk_lock {
    void *state;
} esk_lock, esk_signal;

typedef struct esk_thread {
    uintptr_t handle;
    void *(*run)(void *);
    void *argument;
} esk_thread;
#else
#include <pthread.h>

typedef pthread_mutex_t esk_lock;
typedef pthread_cond_t esk_signal;
typedef pthread_t esk_thread;
#endif

void esk_lock_init(esk_lock *lock);
void esk_lock_destroy(esk_lock *lock);
void esk_lock_take(esk_lock *lock);
void esk_lock_give(esk_lock *lock);

void esk_signal_init(esk_signal *signal);
void esk_signal_destroy(esk_signal *signal);
/// Gives up `lock` while it waits. May return early, so it belongs in a loop.
void esk_signal_wait(esk_signal *signal, esk_lock *lock);
void esk_signal_all(esk_signal *signal);

/// Whether the thread started. `thread` must stay where it is until it is joined.
bool esk_thread_start(esk_thread *thread, void *(*run)(void *), void *argument);
void esk_thread_join(esk_thread thread);

/// The processors that this process may run on; at least 1.
int esk_processor_count(void);

#endif
