# frozen_string_literal: true

require "json"
require_relative "test_helper"

# Each line of the data is a case: its +group+, some +code+, and in +want+ what numo-narray-alt 0.11.2
# gave for that code, as #describe_value writes it.
class NumoCasesTest < CuriumTest
  CASES = File.foreach(File.expand_path("data/numo_cases.jsonl", __dir__)).map { JSON.parse(_1) }

  # Where Numo's result is wrong: the right one, and why.
  CORRECTIONS = {
    "(DFloat.zeros(0,3) + 1).shape" => [[0, 3], "an empty result keeps its shape, and so still broadcasts"]
  }.freeze

  test "each correction is of a recorded case, and differs from it" do
    CORRECTIONS.each { |code, (right, _)| refute_equal right, CASES.find { _1["code"] == code }.fetch("want") }
  end

  CASES.group_by { _1["group"] }.each do |group, cases|
    on_each_device "the #{group} cases give Numo's results" do
      differences = cases.filter_map { difference(_1["code"], CORRECTIONS.dig(_1["code"], 0) || _1["want"]) }

      assert_equal 0, differences.size, differences.first(3).join("\n")
    end
  end

  private

  def difference(code, want)
    got = outcome(code)
    return if same?(want, got, code.match?(/SFloat|SComplex/) ? 2e-5 : 1e-11)

    "#{code}\n  want #{want.to_json[0, 300]}\n  got  #{got.to_json[0, 300]}"
  end

  def outcome(code)
    describe_value(Curium.module_eval(code))
  rescue StandardError => e
    { "message" => e.message, "kinds" => e.class.ancestors.grep(Class).map { short_name(_1) } }
  end

  def describe_value(value)
    case value
    when NArray then describe_array(value)
    when Array then value.map { describe_value(_1) }
    when Complex then { "complex" => describe_value(value.rect.map(&:to_f)) }
    when Float then value.finite? ? value : { "float" => value.to_s }
    when String then value.delete_prefix("Curium::")
    when Integer, true, false, nil then value
    else { "object" => value.class.name }
    end
  end

  def describe_array(array)
    { "class" => short_name(array.class), "shape" => array.shape, "data" => describe_value([array.to_a].flatten) }
  end

  def short_name(type) = type.name.split("::").last

  def same?(want, got, tolerance)
    return false unless got.instance_of?(want.class)

    case want
    when Float then (want - got).abs <= tolerance * [want.abs, 1].max
    when Array then want.size == got.size && want.zip(got).all? { same?(*_1, tolerance) }
    when Hash then same_record?(want, got, tolerance)
    else want == got
    end
  end

  def same_record?(want, got, tolerance)
    return got.fetch("kinds", []).include?(want["raises"]) if want.key?("raises")

    want.all? { |key, part| same?(part, got[key], tolerance) }
  end
end
