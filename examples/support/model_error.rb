# frozen_string_literal: true

# A model cannot be found, or its files are not of the kind that is needed.
class ModelError < StandardError
  NOT_FINITE = "the model's results are not finite; if it overflows in half, try --type single or bfloat"

  # Refuses a setting that would change the results in a way that is not implemented.
  # @param allowed [Hash{String => Array}] the values that each setting may have; nil stands for its absence
  def self.check(file, settings, allowed)
    allowed.each do |key, values|
      next if values.include?(settings[key])

      raise self, "the model's #{file} has #{key} #{settings[key].inspect}; " \
                  "only #{values.compact.map(&:inspect).join(' or ').then { _1.empty? ? 'null' : _1 }} is supported"
    end
  end
end
