# frozen_string_literal: true

require_relative "writer"

class RandomProgram
  # Writes a seed's step: statements that make its arrays, and a body that uses them, as a compiled block might.
  class StepWriter < Writer
    # What another thread does, or foreign code, is no part of a block.
    LEFT_OUT = %i[free revive export use_pointer switch reshape convert].freeze
    STEP_ACTIONS = (ACTIONS - LEFT_OUT + (%i[mix_number mix_number index_by_values] * 4)).freeze
    SETTING_UP = [*%i[create] * 3, :create_edges, *%i[take_view] * 3, :broadcast, :binary].freeze

    # @return [Array(String, String)] the two sources
    def write
      create
      4.times { send(pick(SETTING_UP)) }
      setup = RandomProgram.new(@statements).source
      @statements = []
      act while @left > 0
      [setup, RandomProgram.new(@statements).source]
    end

    private

    def act = arrays.empty? ? create : send(pick(STEP_ACTIONS))

    # A Float argument or a sum, with an array.
    def mix_number
      with_array(:<) do |name, array|
        number = pick(["rate", "(1 - rate * rate)", "#{pick(arrays)}.eq(0).count_true", "#{name}.max",
                       "(#{name}.mean / 3)"])
        operator = pick(%w[+ - * / < >=])
        next perform("#{name}.fill(#{number})") if chance?(8)

        compute(chance?(3) ? "#{number} #{operator} #{name}" : "#{name} #{operator} #{number}") unless array.empty?
      end
    end

    def index_by_values
      with_array(:<) do |name, array|
        places = "(#{name}.flatten.cast_to(Int32) % #{array.size})"
        next perform("#{name}[#{places}] = #{name}.flatten") if chance?(3)

        compute(pick(["#{name}[#{places}]", "#{name}[#{name}.argmax]"])) unless array.empty?
      end
    end
  end
end
