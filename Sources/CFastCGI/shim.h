#include <fcgiapp.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

// glibc declares this only under _GNU_SOURCE, which Swift's own import of glibc does not set.
int accept4(int listener, struct sockaddr *peer, socklen_t *length, int flags);
