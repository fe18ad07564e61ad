#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>
#include <openssl/x509v3.h>

// Swift imports neither function-like macros nor constants built from other macros.
static const int latchkey_public_key_selection = EVP_PKEY_PUBLIC_KEY;

static inline void latchkey_free(void *memory) { OPENSSL_free(memory); }
