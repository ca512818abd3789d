// Formats that their first bytes give away.
#include "wire/identify.h"

#include "base/utf8.h"
#include "ir/place.h"
#include "wire/field.h"

enum { HEAD_BYTES = 1024, LINE_BYTES_SHOWN = 60, RAW_BYTES_SHOWN = 8 };

typedef struct {
  char storage[HEAD_BYTES];
  Slice bytes;
} FileHead;

typedef struct {
  size_t offset;
  Slice magic;
  const char *what, *remedy;
} Signature;

#define MAGIC(literal) \
  { literal, sizeof(literal) - 1 }

static const char unpack[] = "unpack it, and check the .onnx file inside";
static const char export_from_pytorch[] = "load it in PyTorch and export it with torch.onnx.export";
static const char convert_from_keras[] =
    "load it in Keras and export it with model.export(path, format=\"onnx\")";
static const char read_the_error[] = "read it: a failed download often leaves the server's error";

// A flatbuffer's identifier follows the offset of its root, whose high bytes are zero.
static const Signature signatures[] = {
    {2, MAGIC("\0\0ORTM"), "in ONNX Runtime's own ORT format (.ort)",
     "check the .onnx file that it was converted from"},
    {2, MAGIC("\0\0TFL3"), "a TFLite (LiteRT) model", "convert it with `python -m tf2onnx.convert --tflite`"},
    {2, MAGIC("\0\0ET12"), "an ExecuTorch program", "export the original model with torch.onnx.export"},
    {0, MAGIC("GGUF"), "a GGUF model for llama.cpp", "export the original model to ONNX instead"},
    {0, MAGIC("\x1f\x8b"), "compressed with gzip",
     "decompress it, or pipe it in: gzip -dc FILE | onnxcheck -"},
    {0, MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd",
     "decompress it, or pipe it in: zstd -dc FILE | onnxcheck -"},
    {0,
     MAGIC("\xfd"
           "7zXZ\0"),
     "compressed with xz", "decompress it, or pipe it in: xz -dc FILE | onnxcheck -"},
    {0, MAGIC("BZh"), "compressed with bzip2", "decompress it, or pipe it in: bzip2 -dc FILE | onnxcheck -"},
    {0, MAGIC("7z\xbc\xaf\x27\x1c"), "a 7-Zip archive", unpack},
    {0, MAGIC("PK\x03\x04"), "a zip archive", unpack},
    {0, MAGIC("PK\x05\x06"), "an empty zip archive", "get the model again"},
    {0, MAGIC("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46"), "a PyTorch checkpoint", export_from_pytorch},
    {0, MAGIC("\x89HDF\r\n"), "an HDF5 file, such as a Keras model", convert_from_keras},
    {0, MAGIC("\x93NUMPY"), "a NumPy array", "give the path of the model instead"},
    {0, MAGIC("\xff\xfe\x08\0"), "binary data that was turned into UTF-16 text",
     "PowerShell's > does that: save the download with -OutFile or curl -o instead"},
    {0, MAGIC("ftrt"), "a TensorRT engine", "check the .onnx file that it was built from"},
};

static void read_head(Source *source, FileHead *head) {
  size_t size = source->size < HEAD_BYTES ? (size_t)source->size : HEAD_BYTES;
  head->bytes = (Slice){head->storage, source_read(source, 0, head->storage, size) ? size : 0};
}

static bool has_at(Slice bytes, size_t offset, Slice wanted) {
  return offset + wanted.length <= bytes.length &&
         slice_equals((Slice){bytes.data + offset, wanted.length}, wanted);
}

static bool contains(Slice bytes, const char *string) {
  Slice wanted = slice_of(string);
  for (size_t at = 0; at < bytes.length; at++)
    if (has_at(bytes, at, wanted))
      return true;
  return false;
}

static bool is_space(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static bool is_text(Slice bytes) {
  for (size_t i = 0; i < bytes.length; i++)
    if ((unsigned char)bytes.data[i] < ' ' && !is_space(bytes.data[i]))
      return false;
  return true;
}

bool identify_is_text(Source *source) {
  FileHead head;
  read_head(source, &head);
  return is_text(head.bytes);
}

bool identify_as(Findings *findings, const char *what, const char *remedy) {
  findings_add(findings, RULE_NOT_A_MODEL, place_of_model(), "the file is %s, not an ONNX model", what);
  findings_help(findings, "%s", remedy);
  return true;
}

static bool identify_as_onnx_text(Findings *findings, const char *spelling, const char *format) {
  findings_add(findings, RULE_NOT_A_MODEL, place_of_model(),
               "the file is ONNX saved as %s, not a binary model", spelling);
  findings_help(
      findings,
      "runtimes read only the binary form: load it with onnx.load(path, format=\"%s\"), then onnx.save it",
      format);
  return true;
}

static bool identify_as_lfs_pointer(Findings *findings) {
  findings_add(findings, RULE_LFS_POINTER, place_of_model(),
               "the file is a Git LFS pointer, not the model itself");
  findings_help(
      findings,
      "run `git lfs install && git lfs pull`; in GitHub Actions, give actions/checkout `lfs: true`");
  return true;
}

// Keeps what tells text formats apart: the letters in lower case, without white space or a byte order mark.
static Slice squeeze(FileHead *head) {
  size_t length = 0;
  for (size_t i = slice_starts_with(head->bytes, "\xef\xbb\xbf") ? 3 : 0; i < head->bytes.length; i++) {
    char byte = head->storage[i];
    if (!is_space(byte))
      head->storage[length++] = ascii_lower(byte);
  }
  return (Slice){head->storage, length};
}

static bool identify_text(Slice text, Findings *findings) {
  if (slice_starts_with(text, "versionhttps://git-lfs") || slice_starts_with(text, "versionhttps://hawser"))
    return identify_as_lfs_pointer(findings);
  if (slice_starts_with(text, "/annex/objects/") || contains(text, ".git/annex/objects/"))
    return identify_as(findings, "a git-annex pointer", "run `git annex get` on it");
  if (slice_starts_with(text, "<") && (contains(text, "<!doctypehtml") || contains(text, "<html") ||
                                       contains(text, "<head") || contains(text, "<body")))
    return identify_as(
        findings, "an HTML page",
        "download the file itself, not the page about it: use the \"raw\" or \"resolve\" link, "
        "and log in if the model needs it");
  if (slice_starts_with(text, "<?xml"))
    return identify_as(findings, "an XML document", read_the_error);
  if (slice_starts_with(text, "{") && (contains(text, "\"irversion\":") || contains(text, "\"ir_version\":")))
    return identify_as_onnx_text(findings, "JSON", "json");
  if (slice_starts_with(text, "{"))
    return identify_as(findings, "a JSON document", read_the_error);
  if (contains(text, "<ir_version:") || contains(text, "opset_import:["))
    return identify_as_onnx_text(findings, "text", "onnxtxt");
  if (contains(text, "ir_version:") || contains(text, "op_type:\""))
    return identify_as_onnx_text(findings, "protobuf text", "textproto");
  if (slice_starts_with(text, "node{") && contains(text, "op:\""))
    return identify_as(findings, "a TensorFlow graph saved as text", "convert it with tf2onnx");
  return false;
}

// The length of a JSON header, and then the header.
static bool is_safetensors(Slice head) {
  return has_at(head, 8, slice_of("{")) && little_endian((const unsigned char *)head.data, 8) < UINT32_MAX;
}

static bool is_pickle(Slice head) {
  return head.length > 2 && head.data[0] == '\x80' && head.data[1] >= 2 && head.data[1] <= 5;
}

static bool identify_binary(Slice head, Findings *findings) {
  bool is_zip = slice_starts_with(head, "PK\x03\x04");
  if (is_zip && (contains(head, "data.pkl") || contains(head, "/data/") || contains(head, "/code/")))
    return identify_as(findings, "a PyTorch checkpoint (a zip archive)", export_from_pytorch);
  if (is_zip && contains(head, "keras_version"))
    return identify_as(findings, "a Keras model (a zip archive)", convert_from_keras);
  for (size_t i = 0; i < COUNT_OF(signatures); i++)
    if (has_at(head, signatures[i].offset, signatures[i].magic))
      return identify_as(findings, signatures[i].what, signatures[i].remedy);
  if (is_safetensors(head))
    return identify_as(findings, "a safetensors file of weights",
                       "load the weights into their model, and export that to ONNX");
  if (is_pickle(head))
    return identify_as(findings, "a Python pickle, such as a PyTorch checkpoint or a scikit-learn model",
                       "load it in Python and export it with torch.onnx.export or skl2onnx");
  // A model can hold an archive, but no archive's first name starts with the tag of ir_version.
  if (has_at(head, 257, slice_of("ustar")) && head.data[0] != '\x08')
    return identify_as(findings, "a tar archive", unpack);
  return false;
}

bool identify_by_signature(Source *source, Findings *findings) {
  if (!source->size) {
    findings_add(findings, RULE_EMPTY_FILE, place_of_model(), "the file is empty");
    findings_help(findings, "the download or export that should have written it failed: run that again");
    return true;
  }
  FileHead head;
  read_head(source, &head);
  return identify_binary(head.bytes, findings) ||
         (is_text(head.bytes) && identify_text(squeeze(&head), findings));
}

// The first line, or as much of it as is worth quoting, up to where a character starts.
static Slice first_line(Slice text) {
  size_t length = 0;
  while (length < text.length && text.data[length] != '\n' && text.data[length] != '\r' &&
         (length < LINE_BYTES_SHOWN || (text.data[length] & 0xc0) == 0x80))
    length++;
  return (Slice){text.data, length};
}

void identify_as_unknown(Source *source, Findings *findings) {
  FileHead head;
  read_head(source, &head);
  Slice line = first_line(head.bytes);
  if (is_text(head.bytes) && utf8_is_valid(line)) {
    findings_add(findings, RULE_NOT_A_MODEL, place_of_model(), "the file is text, not an ONNX model");
    findings_help(findings, "it starts with '%s'; check the path, and how the file was fetched",
                  text_shown(findings->arena, line));
    return;
  }
  Text start = {.heap = findings->arena->heap};
  for (size_t i = 0; i < head.bytes.length && i < RAW_BYTES_SHOWN; i++)
    text_format(&start, " %02x", (unsigned char)head.storage[i]);
  findings_add(findings, RULE_NOT_A_MODEL, place_of_model(),
               "the file is not an ONNX model: it starts with the bytes%s", text_string(&start));
  findings_help(findings,
                "check the path: it may be a model's external data, or encrypted, or a download that "
                "was never filled in");
  text_free(&start);
}
