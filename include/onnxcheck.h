/* libonnxcheck: checks ONNX models. docs/library.md has a whole example.
 *
 * A checker holds settings, and each check yields a result that holds diagnostics and values. A checker and
 * its results are for one thread at a time; separate checkers share nothing. The library never prints or
 * exits. Strings that you pass are copied. Strings that you get live as long as the object that they came
 * from. */
#ifndef ONNXCHECK_H
#define ONNXCHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define ONNXCHECK_API __attribute__((visibility("default")))
#else
#define ONNXCHECK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct onnxcheck_checker onnxcheck_checker;
typedef struct onnxcheck_result onnxcheck_result;
typedef struct onnxcheck_diagnostic onnxcheck_diagnostic;
typedef struct onnxcheck_value onnxcheck_value;

/* A model with faults is still ONNXCHECK_OK: its result lists them. */
typedef enum {
  ONNXCHECK_OK = 0,
  ONNXCHECK_BAD_SETTING = 1, /* an unknown name, a bad settings file, or sizes that do not fit the model */
  ONNXCHECK_UNREADABLE = 2,
  ONNXCHECK_NO_MEMORY = 3
} onnxcheck_status;

typedef enum {
  ONNXCHECK_OFF = 0,
  ONNXCHECK_NOTE = 1,
  ONNXCHECK_WARNING = 2,
  ONNXCHECK_ERROR = 3
} onnxcheck_severity;

ONNXCHECK_API const char *onnxcheck_version(void);

/* Checkers */

/* NULL when memory runs out. */
ONNXCHECK_API onnxcheck_checker *onnxcheck_new(void);
/* Its results stay valid. Like every function here that frees, it takes NULL. */
ONNXCHECK_API void onnxcheck_free(onnxcheck_checker *checker);
/* Why the checker's last call that did not return ONNXCHECK_OK failed: one printable line. */
ONNXCHECK_API const char *onnxcheck_error(const onnxcheck_checker *checker);

typedef enum {
  ONNXCHECK_INFER = 0,    /* infer types and shapes; the only one that is on at first */
  ONNXCHECK_DEEP = 1,     /* read the weights too */
  ONNXCHECK_NOTES = 2,    /* report advice */
  ONNXCHECK_EXCERPTS = 3, /* fill in ONNXCHECK_EXCERPT */
  ONNXCHECK_INFO = 4      /* prepare onnxcheck_result_info() */
} onnxcheck_feature;

ONNXCHECK_API onnxcheck_status onnxcheck_enable(onnxcheck_checker *checker, onnxcheck_feature feature,
                                                bool is_on);
/* `rules` is a rule, a group or "all". The last call that covers a rule wins. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_severity(onnxcheck_checker *checker, const char *rules,
                                                      onnxcheck_severity severity);
ONNXCHECK_API onnxcheck_status onnxcheck_set_dim(onnxcheck_checker *checker, const char *symbol,
                                                 int64_t size);
ONNXCHECK_API onnxcheck_status onnxcheck_set_input_shape(onnxcheck_checker *checker, const char *input,
                                                         const int64_t *sizes, size_t rank);
/* A built-in target's name, or the path of a profile. */
ONNXCHECK_API onnxcheck_status onnxcheck_add_target(onnxcheck_checker *checker, const char *name_or_path);
ONNXCHECK_API onnxcheck_status onnxcheck_add_schemas(onnxcheck_checker *checker, const char *path);
/* Also check that callers of the model at `path` keep working. */
ONNXCHECK_API onnxcheck_status onnxcheck_set_interface(onnxcheck_checker *checker, const char *path);

ONNXCHECK_API onnxcheck_status onnxcheck_check_file(onnxcheck_checker *checker, const char *path,
                                                    onnxcheck_result **result);
/* These two have no folder, so the files of external data go unchecked. The descriptor stays open, and the
 * buffer is not needed after the call. On any status but ONNXCHECK_OK, `*result` is NULL. */
ONNXCHECK_API onnxcheck_status onnxcheck_check_descriptor(onnxcheck_checker *checker, int descriptor,
                                                          onnxcheck_result **result);
ONNXCHECK_API onnxcheck_status onnxcheck_check_buffer(onnxcheck_checker *checker, const void *data,
                                                      size_t size, onnxcheck_result **result);
ONNXCHECK_API void onnxcheck_result_free(onnxcheck_result *result);

/* Diagnostics, in model order */

typedef enum {
  ONNXCHECK_RULE = 0,
  ONNXCHECK_MESSAGE = 1,
  ONNXCHECK_HELP = 2,
  ONNXCHECK_PATH = 3,     /* can follow `model.` in Python; empty for the file as a whole */
  ONNXCHECK_NODE = 4,     /* the node's name: any bytes */
  ONNXCHECK_OPERATOR = 5, /* the node's op_type: any bytes */
  ONNXCHECK_EXCERPT = 6,  /* the node and its operands, on several lines */
  ONNXCHECK_IDENTITY = 7  /* the same for this finding after other nodes are added or moved */
} onnxcheck_diagnostic_part;

ONNXCHECK_API size_t onnxcheck_count(const onnxcheck_result *result, onnxcheck_severity severity);
/* NULL past the last. */
ONNXCHECK_API const onnxcheck_diagnostic *onnxcheck_diagnostic_at(const onnxcheck_result *result,
                                                                  size_t index);
ONNXCHECK_API onnxcheck_severity onnxcheck_diagnostic_severity(const onnxcheck_diagnostic *diagnostic);
/* Of the record in the file. */
ONNXCHECK_API int64_t onnxcheck_diagnostic_offset(const onnxcheck_diagnostic *diagnostic);
/* NULL if there is no such part. Printable UTF-8, but for the parts that say "any bytes". `length` may be
 * NULL. */
ONNXCHECK_API const char *onnxcheck_diagnostic_text(const onnxcheck_diagnostic *diagnostic,
                                                    onnxcheck_diagnostic_part part, size_t *length);

/* Values of the main graph and its subgraphs, in the order of definition */

#define ONNXCHECK_UNKNOWN (-1)

typedef enum {
  ONNXCHECK_VALUE_NAME = 0,   /* any bytes */
  ONNXCHECK_VALUE_GRAPH = 1,  /* the path of the graph that defines it */
  ONNXCHECK_VALUE_TYPE = 2,   /* "seq(tensor(float))"; NULL if unknown */
  ONNXCHECK_VALUE_SUMMARY = 3 /* "float[batch,3]" */
} onnxcheck_value_part;

ONNXCHECK_API size_t onnxcheck_value_count(const onnxcheck_result *result);
/* NULL past the last. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_value_at(const onnxcheck_result *result, size_t index);
/* In the main graph; NULL if it has none of that name. */
ONNXCHECK_API const onnxcheck_value *onnxcheck_value_named(const onnxcheck_result *result, const char *name);
/* The innermost tensor's TensorProto.DataType; 0 if unknown. */
ONNXCHECK_API int onnxcheck_value_element_type(const onnxcheck_value *value);
/* Of the innermost tensor, or ONNXCHECK_UNKNOWN. */
ONNXCHECK_API int onnxcheck_value_rank(const onnxcheck_value *value);
/* ONNXCHECK_UNKNOWN unless the dimension is a number. */
ONNXCHECK_API int64_t onnxcheck_value_size(const onnxcheck_value *value, int axis);
/* These two spell text on demand: `*text` is NULL if there is none, and `length` may be NULL. A dimension is
 * a number, a symbol (any bytes) or an expression in Python syntax. */
ONNXCHECK_API onnxcheck_status onnxcheck_value_text(const onnxcheck_value *value, onnxcheck_value_part part,
                                                    const char **text, size_t *length);
ONNXCHECK_API onnxcheck_status onnxcheck_value_dim(const onnxcheck_value *value, int axis, const char **text,
                                                   size_t *length);

/* Descriptions, as the JSON that the command of the same name prints */

/* A model's entry in `onnxcheck info`; NULL without ONNXCHECK_INFO, or if the file is no model. */
ONNXCHECK_API const char *onnxcheck_result_info(const onnxcheck_result *result);
/* `*json` lives until the checker's next description. NULL for `domain` or `name`, or 0 for `opset`, match
 * all. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_schemas(onnxcheck_checker *checker, const char *domain,
                                                          const char *name, int64_t opset, const char **json);
/* `name` is a rule, a group, or NULL for all. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_rules(onnxcheck_checker *checker, const char *name,
                                                        const char **json);
/* The targets that were added, or the built-in ones if none was. */
ONNXCHECK_API onnxcheck_status onnxcheck_describe_targets(onnxcheck_checker *checker, const char **json);

#ifdef __cplusplus
}
#endif

#endif
