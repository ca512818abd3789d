// Faults that recur.
#include "check/checker.h"

static Cause cause_of(Recurring fault, Place place) {
  return (Cause){fault.name, fault.qualifier, fault.scope, 0, fault.rule, place_is_ignored(place)};
}

bool report_again(Checker *checker, Recurring fault, Place place) {
  return findings_repeat(checker->findings, cause_of(fault, place), place);
}

bool report_once(Checker *checker, Recurring fault, Place place, const char *format, ...) {
  if (report_again(checker, fault, place))
    return false;
  va_list arguments;
  va_start(arguments, format);
  findings_vadd(checker->findings, fault.rule, place, format, arguments)->subject.scope = fault.scope;
  va_end(arguments);
  findings_key(checker->findings, "%s/%s", fault.name ? fault.name->text : "",
               fault.qualifier ? fault.qualifier->text : "");
  findings_lead(checker->findings, cause_of(fault, place), fault.places);
  return true;
}
