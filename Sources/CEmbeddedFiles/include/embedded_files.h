/// A file of the source tree. Its bytes are widened so that -1 can mark their end: `#embed` gives no length.
struct embedded_file {
    const char *_Nullable path;
    const short *_Nonnull bytes;
};

/// Ends with an entry whose path is null.
const struct embedded_file *_Nonnull embedded_files(void);
