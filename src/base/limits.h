// Every limit, with its reason. docs/limits.md lists the same ones for users.
#pragma once

#include <stdint.h>

// Loading.

// Protobuf cannot address more, so no runtime loads a larger file. Piped input has the same limit.
#define LIMIT_MODEL_BYTES INT32_MAX
// C++ protobuf refuses deeper messages. It also bounds every recursion over graphs and types.
#define LIMIT_NESTING 100

// Inference.

// NumPy's limit. Real models stay below 10.
#define LIMIT_RANK 64
// A computed tensor carries its elements up to this many: the pads of a tensor of the highest rank.
#define LIMIT_COMPUTED_ELEMENTS 128
// A larger constant is a weight to inference, which reads it only to check the range of indices.
#define LIMIT_CONSTANT_ELEMENTS 4096
// Members of an index tuple whose ranges are kept apart.
#define LIMIT_EXTENTS 6
// Symbols and operations in one dimension. Exported models stay below 30.
#define LIMIT_EXPRESSION_SIZE 96
// A dimension's name is spelt out wherever it is shown. The formulas that exporters write stay below 1,000.
#define LIMIT_SYMBOL_BYTES 4096
// Runs of a loop's body in search of the shapes that hold in every iteration. Two settle real models.
#define LIMIT_LOOP_TRIALS 3
// A loop that runs up to this many times, and changes its carried shapes, is followed through each iteration.
#define LIMIT_LOOP_UNROLLING 32
// More floats than this are a weight, whose values would only make each call of a function differ.
#define LIMIT_REALS_PASSED 8
// Inference follows calls on the C stack, which is 512 KiB on some systems' threads.
#define LIMIT_INFERENCE_DEPTH 128
// Operands that inference may visit in repeated function bodies and loop bodies, and how many more for
// each node of the model. A few KB of functions can stand for 2^30 calls.
#define LIMIT_REPEATED_WORK 2000000
#define LIMIT_REPEATED_WORK_PER_NODE 64
// Reading this many items of an attribute or a constant takes about as long as visiting an operand.
#define LIMIT_ITEMS_PER_STEP 16

// Sizes.

// Different requirements of one model, and comparisons in one of them. They bound the recursion over
// predicates.
#define LIMIT_REQUIREMENTS 1024
#define LIMIT_REQUIREMENT_SIZE 256
// The longest pattern of sizes that is known to repeat. Strides multiply to 1,024 at most in real models.
#define LIMIT_PERIOD 65536
// Comparisons that one search may judge, and all the searches for one model.
#define LIMIT_SEARCH_WORK 200000
#define LIMIT_SOLVING_WORK 4000000
// Variables that one search may vary.
#define LIMIT_SEARCH_VARIABLES 32
// Further runs of inference, to confirm what the requirements say at some sizes.
#define LIMIT_CONFIRMATIONS 8
// Analyses that build on each other, with a branch chosen or the variables bounded. Each may start three
// more.
#define LIMIT_REFINEMENTS 2

// Weights.

// Nodes that a lint looks through between an operand and its constant.
#define LIMIT_TRACED_NODES 24
// Elements of small constants that the lints read in one model, since many nodes can name the same ones.
#define LIMIT_LINTED_ELEMENTS 8000000
// --deep reads a file of external data this many times over. Only tensors that overlap can need more than
// one.
#define LIMIT_DEEP_PASSES 16

// Diagnostics.

// A name is cut to this many bytes in a message, so that a report cannot grow as faults times name length.
#define LIMIT_NAME_SHOWN 512
// The same for the fields of a machine report that hold a node's name or operator.
#define LIMIT_NAME_REPORTED 4096
// The text report shows this many diagnostics of a file, a few screens, unless --max-diagnostics is given.
#define LIMIT_DIAGNOSTICS_SHOWN 25
// An excerpt shows this many inputs, outputs, attributes or elements, and this many bytes of a name or type.
#define LIMIT_EXCERPT_ITEMS 8
#define LIMIT_EXCERPT_WORD 72
// A lint that stands for many places names this many of them.
#define LIMIT_FOLDED_NAMES 3
// A row of `onnxcheck targets MODEL` shows this many reasons; its JSON has them all.
#define LIMIT_REASONS_SHOWN 3
// Longer names get no suggestion, which bounds the cost of one comparison.
#define LIMIT_SUGGESTION_LENGTH 160
// Comparisons that the structural check spends on suggestions, so that many faults in a large model do not
// take quadratic time. Later findings get general help instead.
#define LIMIT_SUGGESTION_WORK 1000000
// Steps of a cycle that a message spells out; it counts the rest.
#define LIMIT_CYCLE_SHOWN 10
// The same for the calls that lead to a fault, and for the members of a list.
#define LIMIT_CALLS_SHOWN 8
#define LIMIT_MEMBERS_SHOWN 16

// SARIF.

// GitHub refuses a run with more results.
#define LIMIT_SARIF_RESULTS 25000

// Markdown.

// GitHub refuses a comment of more than 65,536 characters. This leaves room for a bot's own words.
#define LIMIT_MARKDOWN_BYTES 60000
// Of one message, name or formula, so that no single one fills the report.
#define LIMIT_MARKDOWN_TEXT 2000
// Differences under one heading, and members of a list of `info`.
#define LIMIT_MARKDOWN_ITEMS 25
// GitLab draws so many pictures on a page, and so many characters of them, without asking. Mermaid's own
// limits are 50,000 characters and 500 edges.
#define LIMIT_PICTURES 50
#define LIMIT_PICTURE_BYTES 2000
// Inputs of a node, and bytes of a name, in a picture that is still legible at the width of a comment.
#define LIMIT_PICTURE_INPUTS 8
#define LIMIT_PICTURE_NAME 32

// Targets.

// Of a predicate in a profile.
#define LIMIT_PREDICATE_BYTES 1024
// Different sets of attributes with which a function's body is held against a target.
#define LIMIT_CALL_VARIANTS 16
// How far from a node a predicate looks for the other readers of a value.
#define LIMIT_NODES_AWAY 1024
// The same, summed over a model. Past it, such a search finds nothing.
#define LIMIT_NODES_SEARCHED 300000
// Wrong declarations for which a target's plan of memory is followed.
#define LIMIT_BUFFER_SEARCHES 8

// Costs and differences.

// Different products of sizes in one sum. Each level of a convolutional network brings up to four.
#define LIMIT_COST_TERMS 128
// Sums of which any may be the greatest, depending on the sizes.
#define LIMIT_COST_CANDIDATES 32
// Comparisons of such products, in search of the greatest sum.
#define LIMIT_COST_WORK 100000000
// Boxes of sizes that the search for the worst one judges.
#define LIMIT_BUDGET_WORK 20000
// A tensor or list of integers with more items is a weight to `diff`, as is any other tensor of more than
// one.
#define LIMIT_COMPARED_ITEMS 64
// Lines that the text of `diff` shows under one heading, and operators in the costs of `info`.
#define LIMIT_DIFFERENCES_SHOWN 5

// Fixes.

// Times that fixes are applied to what earlier ones left. Real models settle in four.
#define LIMIT_FIX_ROUNDS 48
// Tries to find which rules' fixes bring a new finding.
#define LIMIT_FIX_ATTEMPTS 32

// Stack traces.

// A longer one is not read. Those of deep models stay below 20 KB.
#define LIMIT_TRACE_BYTES (256 << 10)
// A frame with a longer path is passed over, and a longer line of code is cut.
#define LIMIT_SOURCE_PATH 1024
#define LIMIT_SOURCE_CODE 200
// Names at the end of a frame's path that are looked for below the working folder.
#define LIMIT_SOURCE_DEPTH 16

// Settings.

// A larger -j counts as this. Each job has a thread and two checkers.
#define LIMIT_JOBS 256
// Configuration, schema files and target profiles, and a baseline that comes through a pipe.
#define LIMIT_JSON_BYTES (64 << 20)
// A baseline of 100,000 findings is 25 MB. We write none that is larger than we read.
#define LIMIT_BASELINE_BYTES (256 << 20)
// A value takes up to 250 bytes of memory, and can be 3 of the file. A large file may have one for every so
// many bytes instead, which is more than a baseline has.
#define LIMIT_JSON_VALUES 2000000
#define LIMIT_JSON_BYTES_PER_VALUE 16
// It bounds every recursion over JSON. Our formats nest less than 10 deep.
#define LIMIT_JSON_NESTING 64
// Inputs, outputs or attributes of one custom operator, and allowed values of one attribute. Each is
// numbered in a byte or searched for every node. No built-in operator has 30.
#define LIMIT_SCHEMA_ITEMS 255
// Different types of one operator. Inference keeps them on the stack for each node.
#define LIMIT_TYPE_PARAMETERS 32
