/* Content from one tar file, as a stand-in for a game's own archive. */
#ifndef ARCHIVE_H
#define ARCHIVE_H

#include <tumult/host.h>

typedef struct archive {
  char* bytes;
  size_t length;
} archive;

/* Reads the whole file. Gives 0 if it cannot. */
int archive_open(archive* self, const char* path);
void archive_close(archive* self);

/* The archive as a world's files. */
tumult_files archive_files(archive* self);

#endif
