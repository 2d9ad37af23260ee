/* A tar file is a row of entries: a header of 512 bytes, and then the file, padded to a multiple of that. This reads
 * only names of up to 100 bytes. */
#include "archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { block = 512, name_length = 100, size_offset = 124, size_length = 12, type_offset = 156 };

typedef struct entry {
  char path[name_length + 2]; /* With the "/" that Tumult's paths begin with. */
  const char* bytes;
  size_t length;
  size_t next; /* Where the following header lies. */
} entry;

/* Moves on to the next plain file. Gives 0 at the end. */
static int next_file(const archive* self, entry* file) {
  while (file->next + block <= self->length && self->bytes[file->next] != '\0') {
    const char* header = self->bytes + file->next;
    char octal[size_length + 1] = {0};
    memcpy(octal, header + size_offset, size_length);
    file->length = (size_t)strtoull(octal, NULL, 8);
    if (file->length > self->length - file->next - block) return 0;
    file->bytes = header + block;
    file->next += block + (file->length + block - 1) / block * block;
    const int dot = strncmp(header, "./", 2) == 0 ? 2 : 0;
    snprintf(file->path, sizeof file->path, "/%.*s", name_length - dot, header + dot);
    if (header[type_offset] == '0') return 1;
  }
  return 0;
}

static const void* read_file(void* self, const char* path, uint64_t* length) {
  for (entry file = {0}; next_file(self, &file);) {
    *length = file.length;
    if (strcmp(file.path, path) == 0) return file.bytes;
  }
  return NULL;
}

static void list_folder(void* self, const char* folder, void (*found)(void* list, const char* path), void* list) {
  for (entry file = {0}; next_file(self, &file);) {
    if (strncmp(file.path, folder, strlen(folder)) == 0) found(list, file.path);
  }
}

int archive_open(archive* self, const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) return 0;
  const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  self->length = length > 0 ? (size_t)length : 0;
  self->bytes = malloc(self->length + 1);
  const int whole =
      self->bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(self->bytes, 1, self->length, file) == self->length;
  fclose(file);
  if (!whole) archive_close(self);
  return whole;
}

void archive_close(archive* self) {
  free(self->bytes);
  *self = (archive){0};
}

tumult_files archive_files(archive* self) {
  return (tumult_files){.size = sizeof(tumult_files), .self = self, .read = read_file, .list = list_folder};
}
