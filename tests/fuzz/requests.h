// The server's handling of requests, with no socket: requests.c stands in for libmicrohttpd, and for the threads that
// make tiles.
#ifndef ESK_TESTS_REQUESTS_H
#define ESK_TESTS_REQUESTS_H

void open_server(const char *recipe);

/// Requires one answer, whose headers and line in the log are plain text. `headers` are as sent, and end with NULL.
void send_request(const char *method, const char *target, char *const *headers);

#endif
