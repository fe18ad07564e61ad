// Compiles sql/ and nginx/ into the program. The compiler tracks each file, so editing one rebuilds this.
// scripts/lib/list-embedded-files writes the list.
#include "embedded_files.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

#define BEGIN(path) {path, (const short[]){
#define END -1}},

static const struct embedded_file files[] = {
#include "list.h"
    BEGIN(0) END
};

const struct embedded_file *embedded_files(void) { return files; }
