// The arrays study has no cases, reference or variants of its own: the user's files bring them.
#include <kstudy/study.hpp>

KSTUDY_STUDY({.name = "arrays",
              .description = "Your own problem, from files of inputs and expected outputs",
              .ceiling = kstudy::Ceiling::read_and_write,
              .from_files = true});
