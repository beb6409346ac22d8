# frozen_string_literal: true

module Curium
  module Kernels
    # Checks that a method which the library stands in for is defined, and by Ruby itself.
    module Definitions
      private

      # The library has methods that this Ruby lacks, and a program may have given one of Ruby's another meaning.
      def check_method(sort, receiver, name)
        owner = Library::SORTS.fetch(sort).first
        missing(sort, receiver, name) unless owner.method_defined?(name)
        check_definition(owner, name)
      end

      # Asking at each call would cost a kernel's call more than its launch, but is little beside a +map+.
      def check_definition(owner, name)
        @readings.read(owner, :instance_method, name) if exact?
        file, = owner.instance_method(name).source_location
        refuse("#{owner}##{name}, which #{file} defines") unless file.nil? || file.start_with?("<internal:")
      end

      # A method does not tell which refinements apply in it, so +map+ leaves to Ruby any call that one might change.
      def check_refinements(name)
        return unless exact? && !frame.library? && frame.home.is_a?(Frame)

        @refined ||= ObjectSpace.each_object(Refinement).flat_map do |refinement|
          refinement.instance_methods(false) + refinement.private_instance_methods(false)
        end
        refuse("a call of `#{name}`, which a refinement may change") if @refined.include?(name)
      end

      def missing(sort, receiver, name)
        owner = Library::SORTS.fetch(sort).first
        may_be_unreached = (sort in :nil | :boolean) || (@splits.positive? && (sort in :integer | :float))
        if may_be_unreached && !owner.method_defined?(name)
          mismatch(NoMethodError, "undefined method `#{name}` for #{description_of(receiver)}")
        end
        return refuse("a call of #{receiver.object}.#{name}") if receiver in Known[Module, _]

        refuse("a call of #{(sort in :function | :object) ? "`#{name}`" : "#{owner}##{name}"}")
      end
    end
  end
end
