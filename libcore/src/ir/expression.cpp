#include "ir/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>
#include <vector>

namespace curium::detail {
namespace {

/// How tightly an operator holds its operands, as in Ruby.
enum class Binding : std::uint8_t { Equality, Order, Or, And, Shift, Sum, Product, Sign, Power, Atom };

struct Term {
  std::string text;
  Binding binding = Binding::Atom;
};

struct Infix {
  Op op;
  std::string_view sign;
  Binding binding;
};

constexpr std::array infixes{
    Infix{Op::Add, " + ", Binding::Sum},           Infix{Op::Subtract, " - ", Binding::Sum},
    Infix{Op::Multiply, " * ", Binding::Product},  Infix{Op::Divide, " / ", Binding::Product},
    Infix{Op::Modulo, " % ", Binding::Product},    Infix{Op::Power, "**", Binding::Power},
    Infix{Op::Equal, " == ", Binding::Equality},   Infix{Op::NotEqual, " != ", Binding::Equality},
    Infix{Op::Less, " < ", Binding::Order},        Infix{Op::LessEqual, " <= ", Binding::Order},
    Infix{Op::Greater, " > ", Binding::Order},     Infix{Op::GreaterEqual, " >= ", Binding::Order},
    Infix{Op::BitAnd, " & ", Binding::And},        Infix{Op::BitOr, " | ", Binding::Or},
    Infix{Op::BitXor, " ^ ", Binding::Or},         Infix{Op::ShiftLeft, " << ", Binding::Shift},
    Infix{Op::ShiftRight, " >> ", Binding::Shift},
};

std::string_view name_of(Reducer reducer, DType dtype) {
  const bool of_bits = dtype == DType::Bit;
  switch (reducer) {
    case Reducer::Sum: return of_bits ? "count_true" : "sum";
    case Reducer::Product: return "prod";
    case Reducer::Mean: return "mean";
    case Reducer::Moments: return "moments";
    case Reducer::Variance: return "var";
    case Reducer::CompensatedSum: return "kahan_sum";
    case Reducer::Min:
    case Reducer::MinOrNan: return of_bits ? "all" : "min";
    case Reducer::Max:
    case Reducer::MaxOrNan: return of_bits ? "any" : "max";
    case Reducer::ArgMin:
    case Reducer::ArgMinOrNan: return "argmin";
    case Reducer::ArgMax:
    case Reducer::ArgMaxOrNan: return "argmax";
  }
  return to_string(reducer);
}

std::string text_of(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 6).ptr};
}

std::string text_of(std::complex<double> number) {
  return "Complex(" + text_of(number.real()) + ", " + text_of(number.imag()) + ")";
}

std::string text_of(std::integral auto number) { return std::to_string(number); }

std::string call(std::string_view function, const std::string& arguments) {
  return std::string(function) + "(" + arguments + ")";
}

std::string bracketed_if(bool condition, const Term& term) { return condition ? "(" + term.text + ")" : term.text; }

std::string assignment_of(Scatter::Collision collision) {
  switch (collision) {
    case Scatter::Collision::Add:
    case Scatter::Collision::AddCompensated: return "+=";
    case Scatter::Collision::Min: return "min=";
    case Scatter::Collision::Max: return "max=";
    default: return "=";
  }
}

class Writer {
 public:
  explicit Writer(const Kernel& kernel) : kernel_(kernel) {
    std::vector<int> uses(kernel.steps.size());
    ++uses[kernel.result];
    for (const SiblingReduction& sibling : kernel.siblings) ++uses[sibling.result];
    for (const ExtraOutput& extra : kernel.extra_outputs) ++uses[extra.result];
    if (kernel.scatter) ++uses[kernel.scatter->positions];
    for (const Step& step : kernel.steps) {
      for (const std::uint16_t input : kernel.inputs_of(step)) ++uses[input];
    }
    terms_.reserve(kernel.steps.size());
    for (const Step& step : kernel.steps) {
      // Written out at each use, shared values could double the text at every step.
      const bool is_shared = uses[terms_.size()] > 1 && !kernel.inputs_of(step).empty();
      terms_.push_back(is_shared ? define(term_of(step)) : term_of(step));
    }
  }

  std::string text() const { return statement() + definitions_; }

 private:
  std::string reduced_step(Reducer reducer, std::size_t step) const {
    return call(name_of(reducer, kernel_.steps[step].dtype), terms_[step].text);
  }

  std::string statement() const {
    if (kernel_.reduction) {
      std::string reductions = reduced_step(kernel_.reduction->reducer, kernel_.result);
      for (const SiblingReduction& sibling : kernel_.siblings)
        reductions += ", " + reduced_step(sibling.reducer, sibling.result);
      return reductions;
    }
    std::string value = terms_[kernel_.result].text;
    if (kernel_.scatter) {
      return "out[" + terms_[kernel_.scatter->positions].text + "] " + assignment_of(kernel_.scatter->collision) + " " +
             value;
    }
    for (const ExtraOutput& extra : kernel_.extra_outputs) value += ", " + terms_[extra.result].text;
    if (!kernel_.extra_outputs.empty()) return value;
    switch (kernel_.steps[kernel_.result].kind) {
      case Step::Kind::Load: return call("copy", value);
      case Step::Kind::Constant: return call("fill", value);
      default: return value;
    }
  }

  Term define(const Term& term) {
    std::string name = std::string("t").append(std::to_string(++defined_));
    definitions_ += (defined_ == 1 ? " where " : ", ") + name + " = " + term.text;
    return {std::move(name)};
  }

  std::string next_array() {
    constexpr std::string_view letters = "abcdefghmnpqrsuvwxyz";
    const std::size_t number = arrays_++;
    return number < letters.size() ? std::string(1, letters[number]) : std::string("a").append(std::to_string(arrays_));
  }

  Term constant(const Step& step) const {
    const Scalar number = to_scalar(kernel_.constants[step.slot], step.dtype);
    std::string text = std::visit([](auto value) { return text_of(value); }, number.value());
    const Binding binding = text.starts_with('-') ? Binding::Sign : Binding::Atom;
    return {std::move(text), binding};
  }

  Term term_of(const Step& step) {
    const auto input = [&]() -> const std::string& { return terms_[step.inputs[0]].text; };
    switch (step.kind) {
      case Step::Kind::Load: return {next_array()};
      case Step::Kind::Position: return {"i"};
      case Step::Kind::Random: return {"rand"};
      case Step::Kind::Constant: return constant(step);
      case Step::Kind::Gather: return {next_array() + "[" + input() + "]"};
      case Step::Kind::Cast: return {input() == "i" ? input() : call(to_string(step.dtype), input())};
      case Step::Kind::Reduce:
        return {reduced_step(kernel_.inner_reductions[step.slot].reduction.reducer, step.inputs[0])};
      case Step::Kind::Routine: return {call(kernel_.calls[step.slot].routine->name, arguments_of(step))};
      case Step::Kind::Result: return {input() + "[" + std::to_string(step.slot) + "]"};
      case Step::Kind::Apply: break;
    }
    return applied(step);
  }

  Term applied(const Step& step) const {
    const Term& left = terms_[step.inputs[0]];
    if (step.op == Op::Square) return {bracketed_if(left.binding < Binding::Atom, left) + "**2", Binding::Power};
    if (step.op == Op::Negate || step.op == Op::BitNot) {
      return {(step.op == Op::Negate ? '-' : '~') + bracketed_if(left.binding < Binding::Atom, left), Binding::Sign};
    }
    if (const auto* const infix = std::ranges::find(infixes, step.op, &Infix::op); infix != infixes.end()) {
      const Term& right = terms_[step.inputs[1]];
      // A plain `seq` is `i * 1 + 0`.
      if (left.text == "i" && right.text == (step.op == Op::Multiply ? "1" : step.op == Op::Add ? "0" : ""))
        return left;
      const bool chains = infix->binding != Binding::Power && infix->binding > Binding::Order;
      const bool brackets_left = left.binding < infix->binding || (left.binding == infix->binding && !chains);
      return {
          bracketed_if(brackets_left, left).append(infix->sign) + bracketed_if(right.binding <= infix->binding, right),
          infix->binding};
    }
    return {call(rule_of(step.op).name, arguments_of(step))};
  }

  std::string arguments_of(const Step& step) const {
    std::string arguments;
    for (const std::uint16_t input : kernel_.inputs_of(step))
      arguments += (arguments.empty() ? "" : ", ") + terms_[input].text;
    return arguments;
  }

  const Kernel& kernel_;
  std::vector<Term> terms_;  ///< one for each step
  std::size_t arrays_ = 0;
  std::string definitions_;
  int defined_ = 0;
};

}  // namespace

std::string expression_of(const Kernel& kernel) { return Writer(kernel).text(); }

}  // namespace curium::detail
