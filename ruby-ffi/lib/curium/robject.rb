# frozen_string_literal: true

Dir.glob("robject/*.rb", base: __dir__).each { require_relative _1 }

module Curium
  # An array of any Ruby objects, as in Numo. It lives on the host and computes at once, in Ruby, with the elements' own
  # methods. The arrays of numbers that it gives, such as masks, are on the current device.
  # @example
  #   names = Curium::RObject["ash", "elm", nil]
  #   names[names.ne(nil)] + "s" # => ["ashs", "elms"]
  class RObject < NArray
    include Methods::Objects
    extend Methods::ObjectCreation

    @element_type = ObjectType.new(self)

    UPCAST = [*DFloat::UPCAST.keys, self].to_h { [_1, self] }.freeze
    Methods::Constants.sizes(@element_type).each { |name, value| const_set(name, value) }
  end
end
