# frozen_string_literal: true

module Bindings
  # One library's part of overrides.txt, which explains the rules.
  class Overrides
    PATH = File.join(__dir__, "overrides.txt")
    ROLES = /\A(out|host|device|any|scalar|result|boxed|freed)\b/
    RETYPINGS = %w[bytes arguments].freeze

    # A line of the file.
    Rule = Struct.new(:word, :owners, :parts, :used) do
      def covers?(owner) = glob?(owners, owner.gsub(/_v\d+|_64\z/, ""))
      def names?(member) = glob?(parts, member)
      def use = tap { self.used = true }.word

      private

      def glob?(glob, name) = File.fnmatch?(glob, name, File::FNM_EXTGLOB)
    end

    # @return [Array<Overrides>]
    def self.load
      lines = File.readlines(PATH).grep(/\A[^#\s]/).map(&:split)
      lines.slice_before { _1.first == "library" }.map { |(_, name), *rest| new(name, rest) }
    end

    attr_reader :name

    # @return [Hash{String => String}] for each header, the soname of the library that has its functions
    attr_reader :sonames

    # @return [Array<String>] the headers to include, which include the others
    attr_reader :includes

    # @return [Array<String>] the enum of statuses, and the function that gives a status's text, if there is one
    attr_reader :status

    def initialize(name, lines)
      @name = name
      @sonames = {}
      @includes = lines.select { _1.first == "headers" }.flat_map { _1.drop(2) }
      @rules = []
      lines.each do |word, *rest|
        case word
        when "headers", "parts" then rest.drop(1).each { @sonames[_1] = rest.first }
        when "status" then @status = rest
        else @rules << Rule.new(word, *rest)
        end
      end
    end

    # @yield [String] a role, to ask whether the parameter can have it
    # @return [String, nil]
    def role(function, parameter)
      @rules.find { _1.word.match?(ROLES) && _1.covers?(function) && _1.names?(parameter) && yield(_1.word) }&.use
    end

    # @return [String] the type of a parameter or a field, with what its declaration leaves unsaid
    def retype(owner, member, type)
      return "CUdeviceptr const" if type == "CUdeviceptr" && member.start_with?("src")

      case @rules.find { RETYPINGS.include?(_1.word) && _1.covers?(owner) && _1.names?(member) }&.use
      when "bytes" then type.sub("char", "byte")
      when "arguments" then "arguments"
      else type
      end
    end

    # @param parameters [Array<String>]
    # @return [Array<String>] those of a function or a handle, each with the parameter that it is about, if any
    def traits(owner, parameters = [])
      rules = @rules.select { !_1.word.match?(ROLES) && !RETYPINGS.include?(_1.word) && _1.covers?(owner) }
      rules.filter_map do |rule|
        next rule.use unless rule.parts

        parameters.find { rule.names?(_1) }&.then { "#{rule.use}=#{_1}" }
      end.uniq
    end

    # @return [Array<String>] the rules that have matched nothing so far
    def unused = @rules.reject(&:used).map { _1.to_a.compact.join(" ") }
  end
end
