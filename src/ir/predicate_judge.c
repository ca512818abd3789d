// Judging a predicate over a whole box of sizes. Along one variable, the sweep, a formula of divisions by
// numbers is a straight line plus an error that repeats. That keeps x - 2*(x//2) between 0 and 1, and shows
// when one period settles a comparison.
#include "base/checked.h"
#include "ir/algebra_form.h"
#include "ir/predicate.h"

// With a period, f(x + period) is f(x) + rise, and period*f(x) - rise*x lies within the error.
typedef struct {
  Bounds range, error;
  int64_t period, rise;
} Estimate;

typedef struct {
  const Algebra *algebra;
  const Bounds *box;
  size_t sweep;
  bool divides_by_zero;
} Survey;

static Bounds only(int64_t number) {
  return (Bounds){number, number};
}

static bool is_one_number(Bounds bounds) {
  return bounds.low == bounds.high && bounds.low > -UNBOUNDED && bounds.low < UNBOUNDED;
}

// For what repeats without rising, or with a period of 0 for what follows no rule.
static Estimate level(Bounds range, int64_t period) {
  period = is_one_number(range) ? 1 : period;
  return (Estimate){range, period == 1 ? range : bounds_multiply(range, only(period)), period, 0};
}

static int64_t level_period(Estimate a, Estimate b) {
  return a.rise || b.rise ? 0 : period_of_both(a.period, b.period);
}

// The same line over a multiple of its period. False on overflow.
static bool stretch(Estimate *estimate, int64_t period) {
  if (!period || !estimate->period)
    return false;
  if (period == estimate->period)
    return true;
  int64_t times = period / estimate->period;
  estimate->error = bounds_multiply(estimate->error, only(times));
  estimate->period = period;
  return checked_multiply(estimate->rise, times, &estimate->rise);
}

static Estimate tightened(const Survey *survey, Estimate estimate) {
  Bounds line = estimate.rise ? bounds_multiply(only(estimate.rise), survey->box[survey->sweep]) : only(0);
  Bounds range = bounds_divide(bounds_add(bounds_add(line, estimate.error), (Bounds){estimate.period - 1, 0}),
                               only(estimate.period));
  estimate.range.low = range.low > estimate.range.low ? range.low : estimate.range.low;
  estimate.range.high = range.high < estimate.range.high ? range.high : estimate.range.high;
  return is_one_number(estimate.range) ? level(estimate.range, 1) : estimate;
}

static Estimate sum_of(const Survey *survey, Estimate a, Estimate b) {
  Bounds range = bounds_add(a.range, b.range);
  int64_t period = period_of_both(a.period, b.period), rise;
  if (!a.rise && !b.rise)
    return level(range, period);
  if (!stretch(&a, period) || !stretch(&b, period) || !checked_add(a.rise, b.rise, &rise))
    return level(range, 0);
  return tightened(survey, (Estimate){range, bounds_add(a.error, b.error), period, rise});
}

static Estimate product_of(Estimate a, Estimate b) {
  if (is_one_number(a.range) && !is_one_number(b.range))
    return product_of(b, a);
  Bounds range = bounds_multiply(a.range, b.range);
  int64_t rise;
  if (a.rise && is_one_number(b.range) && checked_multiply(a.rise, b.range.low, &rise))
    return (Estimate){range, bounds_multiply(a.error, b.range), a.period, rise};
  return level(range, level_period(a, b));
}

static Estimate difference_of(const Survey *survey, Estimate a, Estimate b) {
  return sum_of(survey, a, product_of(b, level(only(-1), 1)));
}

static Estimate quotient_of(const Survey *survey, Estimate a, Estimate b) {
  int64_t divisor = b.range.low;
  if (is_one_number(a.range) && is_one_number(b.range))
    return level(only(number_floor_divide(a.range.low, divisor)), 1);
  Bounds range = bounds_divide(a.range, b.range);
  if (!a.rise || !is_one_number(b.range) || divisor < 1 || divisor > LIMIT_PERIOD)
    return level(range, level_period(a, b));
  int64_t common = number_gcd(divisor, a.rise), period = period_of_both(a.period * (divisor / common), 1);
  Bounds error = bounds_add(a.error, (Bounds){a.period * (1 - divisor), 0});
  return period ? tightened(survey,
                            (Estimate){range, bounds_divide(error, only(common)), period, a.rise / common})
                : level(range, 0);
}

static Estimate remainder_of(const Survey *survey, Estimate a, Estimate b) {
  Estimate quotient = quotient_of(survey, a, b);
  if (is_one_number(quotient.range))
    return difference_of(survey, a, product_of(b, quotient));
  return level(bounds_modulo(a.range, b.range), quotient.period);
}

static Estimate extremum_of(const Survey *survey, FormKind kind, Estimate a, Estimate b) {
  Estimate gap = difference_of(survey, a, b);
  if (gap.range.low >= 0 || gap.range.high <= 0)
    return (gap.range.low >= 0) == (kind == FORM_MAX) ? a : b;
  Bounds range = bounds_extremum(kind, a.range, b.range);
  if (gap.rise || !stretch(&a, gap.period) || !stretch(&b, gap.period))
    return level(range, 0);
  return (Estimate){range, bounds_extremum(kind, a.error, b.error), gap.period, a.rise};
}

static Estimate estimate_dim(Survey *survey, Dim dim);

static Estimate estimate_form(Survey *survey, FormId id) {
  Form form = form_at(survey->algebra, id);
  if (form.kind == FORM_SYMBOL) {
    Bounds range = form.variable ? survey->box[form.variable - 1] : form.bounds;
    bool is_swept = form.variable && form.variable - 1 == survey->sweep && !is_one_number(range);
    return is_swept ? (Estimate){range, only(0), 1, 1} : level(range, 1);
  }
  if (form.kind == FORM_PRODUCT) {
    const FormId *factors;
    size_t count = form_factors(survey->algebra, &id, &factors);
    Estimate product = estimate_form(survey, factors[0]);
    for (size_t i = 1; i < count; i++)
      product = product_of(product, estimate_form(survey, factors[i]));
    return product;
  }
  Estimate result = estimate_dim(survey, form_operands(form)[0]);
  for (size_t i = 1; i < form_operand_count(form); i++) {
    Estimate next = estimate_dim(survey, form_operands(form)[i]);
    if (form_is_extremum(form))
      result = extremum_of(survey, form.kind, result, next);
    else if (next.range.low || next.range.high)
      result = (form.kind == FORM_QUOTIENT ? quotient_of : remainder_of)(survey, result, next);
    else
      survey->divides_by_zero = true;
  }
  return result;
}

static Estimate estimate_dim(Survey *survey, Dim dim) {
  Term single;
  const Term *terms;
  size_t count = form_terms(survey->algebra, dim.expression, &single, &terms);
  Estimate sum = level(only(dim.number > -UNBOUNDED ? dim.number : -UNBOUNDED), 1);
  for (size_t i = 0; i < count; i++) {
    Estimate term = estimate_form(survey, terms[i].monomial);
    if (terms[i].coefficient != 1)
      term = product_of(term, level(only(terms[i].coefficient), 1));
    sum = i || dim.number ? sum_of(survey, sum, term) : term;
  }
  return sum;
}

bool dim_evaluate(const Algebra *algebra, Dim dim, const Bounds *point, int64_t *value) {
  Survey survey = {algebra, point, NO_VARIABLE, false};
  Bounds range = estimate_dim(&survey, dim).range;
  *value = range.low;
  return dim_is_known(dim) && is_one_number(range) && !survey.divides_by_zero;
}

static Outlook settled(bool holds) {
  return (Outlook){holds ? TRUTH_ALWAYS : TRUTH_NEVER, 1};
}

static Outlook judge_comparison(Survey survey, const Predicate *comparison) {
  Estimate gap = estimate_dim(&survey, comparison->right);
  if (!dim_is(comparison->left, 0))
    gap = difference_of(&survey, gap, estimate_dim(&survey, comparison->left));
  bool is_equation = comparison->kind == PREDICATE_EQUAL;
  // The divisor has a requirement of its own, which must not seem needless.
  if (survey.divides_by_zero)
    return settled(true);
  if (gap.range.high < 0 || (is_equation && gap.range.low > 0))
    return settled(false);
  if (gap.range.low >= 0 && (!is_equation || gap.range.high == 0))
    return settled(true);
  return (Outlook){TRUTH_OPEN, gap.rise ? 0 : gap.period};
}

Outlook predicate_judge(const Algebra *algebra, const Predicate *predicate, const Bounds *box, size_t sweep) {
  if (!predicate || predicate->kind == PREDICATE_FALSE)
    return settled(!predicate);
  if (!predicate->first)
    return judge_comparison((Survey){algebra, box, sweep, false}, predicate);
  Outlook first = predicate_judge(algebra, predicate->first, box, sweep);
  if (predicate->kind == PREDICATE_NOT)
    return first.truth == TRUTH_OPEN ? first : settled(first.truth == TRUTH_NEVER);
  Truth decisive = predicate->kind == PREDICATE_ALL ? TRUTH_NEVER : TRUTH_ALWAYS;
  if (first.truth == decisive)
    return first;
  Outlook second = predicate_judge(algebra, predicate->second, box, sweep);
  if (second.truth == decisive || first.truth != TRUTH_OPEN)
    return second;
  return (Outlook){TRUTH_OPEN, period_of_both(first.period, second.period)};
}

Bounds dim_range(const Algebra *algebra, Dim dim, const Bounds *box) {
  Survey survey = {algebra, box, NO_VARIABLE, false};
  Bounds range = estimate_dim(&survey, dim).range;
  return survey.divides_by_zero ? (Bounds){-UNBOUNDED, UNBOUNDED} : range;
}
