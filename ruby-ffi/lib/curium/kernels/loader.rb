# frozen_string_literal: true

module Curium
  module Kernels
    # Passes {Code} to the library.
    module Loader
      # In the order of their numbers.
      KINDS = %i[convert apply length load store atomic_add atomic_min atomic_max atomic_compare_exchange check jump
                 branch return].each_with_index.to_h.freeze
      TYPES = ElementType::ALL.to_h { [_1.name, _1.number] }.freeze
      REGISTER_SIZE = 8 + Values::SIZE

      class << self
        # @return [Owner]
        def load(code, marks_failures:)
          texts = code.failures.flat_map { _1.drop(1) }.compact.uniq.to_h { [_1, FFI::MemoryPointer.from_string(_1)] }
          arguments = [code.name, registers(code), code.registers.size, code.input_count, *memories(code),
                       *counted(TYPES.values_at(*code.results)), failures(code, texts), code.failures.size,
                       *counted(words(code)), marks_failures ? 1 : 0]
          Call.open { |call| call.object(:curium_scalar_kernel_new, *arguments) }.tap { texts.each_value(&:free) }
        end

        private

        def counted(integers) = [integers.pack("q*"), integers.size]

        def memories(code)
          [code.memories.flat_map { |type, *sizes| [TYPES.fetch(type), *sizes] }.pack("q*"), code.memories.size]
        end

        def registers(code)
          memory = FFI::MemoryPointer.new(REGISTER_SIZE, code.registers.size)
          code.registers.each_with_index do |(type, constant), number|
            memory.put_int64(number * REGISTER_SIZE, TYPES.fetch(type))
            Values.write(memory, (number * REGISTER_SIZE) + 8, constant || Values::ABSENT)
          end
          memory
        end

        def failures(code, texts)
          code.failures.flat_map do |error, text, after_offender|
            status = ABI::ERRORS.key(error)
            ERRORS[text] = error unless status
            [status || ABI::ERRORS.key(ArgumentError), texts[text].address, texts[after_offender]&.address || 0]
          end.pack("Q*")
        end

        def words(code)
          code.instructions.flat_map do |kind, target, subject, *rest|
            [KINDS.fetch(kind), target, kind == :apply ? Operation[subject].number : subject, *rest]
          end
        end
      end
    end
  end
end
