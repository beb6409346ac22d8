# frozen_string_literal: true

require_relative "inputs"

module Curium
  module NN
    # One of the library's functions, with the names that errors give its arguments.
    #
    # A small model's time goes to Ruby's own calls. So each has a method +call+ written for its parameters, which
    # passes the usual arguments straight on, and any others through {Inputs}.
    class Function
      # How an argument is checked in full; and for the usual ones, their condition and their curium_values, in
      # which <tt>@</tt> stands for the argument.
      Kind = Struct.new(:check, :condition, :fields)

      INTEGER = "Integer === @ && @.bit_length < 64"
      KINDS = {
        "array" => Kind.new(:array, "NArray === @", [[:ARRAY, :put_uint64, "@.instance_variable_get(ID)"]]),
        "integer" => Kind.new(:integer, INTEGER, [[:INTEGER, :put_int64, "@"]]),
        "causality" => Kind.new(:integer, INTEGER, [[:INTEGER, :put_int64, "@"]]),
        "real" => Kind.new(:real, "Float === @", [[:REAL, :put_double, "@"]]),
        "boolean" => Kind.new(:flag, "!@ || true.equal?(@)", [[:INTEGER, :put_int64, "@ ? 1 : 0"]]),
        "integer[]" => Kind.new(:integers, "@.size == 1 && #{INTEGER.gsub('@', '@[0]')}",
                                [[:INTEGER, :put_int64, "1"], [:INTEGER, :put_int64, "@[0]"]])
      }.freeze
      ID = :@handle_id

      def initialize(name, *names)
        @name = name
        @names = names
        @number, parameters = Functions::ALL.fetch(:"nn_#{name}")
        @parameters = parameters.split.map { [KINDS.fetch(_1.chomp("?")), _1.end_with?("?")] }
        instance_eval(source, __FILE__, __LINE__)
      end

      private

      def call_checked(*arguments)
        checked = arguments.zip(@names, @parameters).map do |value, name, (kind, is_optional)|
          Inputs.public_send(kind.check, @name, name, value) unless is_optional && value.nil?
        end
        Functions.compute(:"nn_#{@name}", *checked)
      end

      def source
        list = @parameters.each_index.map { "argument#{_1}" }.join(", ")
        <<~RUBY
          def call(#{list})
            return call_checked(#{list}) unless #{conditions.join(' && ')}
            Call.open do |call|
              memory = call.value_memory
              #{writes.join('; ')}
              call.array(:curium_compute, #{@number}, memory, #{writes.size})
            end
          end
        RUBY
      end

      def conditions
        @parameters.each_with_index.map do |(kind, is_optional), index|
          "(#{'@.nil? || ' if is_optional}#{kind.condition})".gsub("@", "argument#{index}")
        end
      end

      def writes
        offset = -Values::SIZE
        @parameters.each_with_index.flat_map do |(kind, is_optional), index|
          kind.fields.map do |tag, writer, value|
            given = "memory.put_int64(#{offset += Values::SIZE}, Values::#{tag}).#{writer}(#{offset + 8}, #{value})"
            write = is_optional ? "@ ? #{given} : memory.put_int64(#{offset}, Values::NONE)" : given
            write.gsub("@", "argument#{index}")
          end
        end
      end
    end
  end
end
