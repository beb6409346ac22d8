# frozen_string_literal: true

module ApiDocs
  # Fills YARD's registry with a page for each public class and module.
  class Pages
    # The constants of the array types, which are computed and so have no comments.
    TYPE_CONSTANTS = {
      CONTIGUOUS_STRIDE: "The bytes from one element to the next in a contiguous array.",
      ELEMENT_BIT_SIZE: "The bits of one element.",
      ELEMENT_BYTE_SIZE: "The bytes of one element; for Bit, as {NArray#to_binary} packs it.",
      EPSILON: "The distance from 1 to the next value.",
      MAX: "The greatest finite value.",
      MIN: "The least integer, or the least positive normal float.",
      Math: "The functions of {NMath}, with their arguments cast to this type.",
      UPCAST: "For each other class, the type in which this one is combined with it."
    }.freeze

    # Whether a program can name the module.
    def self.public?(mod)
      mod.name&.split("::")&.reduce(Object) do |outer, name|
        outer.const_get(name, false) if outer&.constants(false)&.include?(name.to_sym)
      end.equal?(mod)
    end

    def initialize(comments)
      @comments = comments
    end

    def add(mod, parent = YARD::Registry.root)
      page = page_for(mod, parent)
      return if mod.name.start_with?("Curium::CUDA::") && !mod.is_a?(Class) # NVIDIA documents these names

      mod.constants(false).sort.each { add_constant(mod, _1, page) }
      return describe_type(mod, page) if array_types.include?(mod)

      add_constructor(mod, page)
      add_methods(mod, page)
    end

    private

    def array_types = @array_types ||= Curium::NArray.subclasses.select { Pages.public?(_1) }.sort_by(&:name)

    def page_for(mod, parent)
      kind = mod.is_a?(Class) ? YARD::CodeObjects::ClassObject : YARD::CodeObjects::ModuleObject
      page = kind.new(parent, short_name(mod))
      page.superclass = "::#{public_superclass(mod)}" if mod.is_a?(Class)
      page.docstring = @comments.text(mod.name)
      page.add_file(Object.const_source_location(mod.name).first.delete_prefix("#{LIB}/"))
      page
    end

    def short_name(mod) = mod.name.split("::").last
    def public_superclass(klass) = klass.superclass.ancestors.grep(Class).find { Pages.public?(_1) }

    def add_constant(mod, name, page)
      value = mod.const_get(name)
      return add(value, page) if [Class, Module].include?(value.class) && value.name == "#{mod}::#{name}"

      YARD::CodeObjects::ConstantObject.new(page, name) do |constant|
        constant.value = value.inspect
        constant.docstring = describe_constant(mod, name, value)
      end
    end

    def describe_constant(mod, name, value)
      return "Another name for {#{value}}." if value.is_a?(Class)

      mod < Curium::NArray ? TYPE_CONSTANTS.fetch(name, "") : @comments.text("#{mod}::#{name}")
    end

    # A type's methods are on NArray's page. YARD would list them all as inherited, even those that the type lacks.
    def describe_type(type, page)
      lacking = array_types.flat_map(&:public_instance_methods).uniq - type.public_instance_methods
      page.docstring = "An array of #{short_name(type)} elements. It has the methods of {NArray}, except " \
                       "#{lacking.sort.map { "<tt>#{_1}</tt>" }.join(', ')}."
      page.define_singleton_method(:inheritance_tree) { |with_methods = false| with_methods ? [self] : super() }
    end

    def add_constructor(mod, page)
      return unless mod.is_a?(Class) && mod.respond_to?(:new)

      method = mod.instance_method(:initialize)
      MethodEntry.new(method, @comments).add_to(page, :instance) if own?(method, public_superclass(mod))
    end

    def add_methods(mod, page)
      holders = mod == Curium::NArray ? [mod, *array_types] : [mod]
      base = public_superclass(mod) if mod.is_a?(Class)
      entries = add_side(page, :class, holders.to_h { [_1, _1.singleton_class] }, base&.singleton_class)
      entries.update(add_side(page, :instance, holders.to_h { [_1, _1] }, base)) if mod.is_a?(Class)
      return unless entries.values.uniq.size > 3

      entries.each { |entry, topic| entry.group = topic }
      page.groups = entries.values.uniq.sort
    end

    # @param sides [Hash{Module => Module}] each class or module, and where its methods of this scope are
    # @return [Hash] the topic of each new entry
    def add_side(page, scope, sides, base)
      found = sides.flat_map { |holder, side| side.public_instance_methods.map { [holder, side.instance_method(_1)] } }
      found.select { |_, method| own?(method, base) }.group_by { |_, method| method.name }.sort.to_h do |_, pairs|
        entry = MethodEntry.new(commonest(pairs.map(&:last)), @comments)
        [entry.add_to(page, scope, types: (types_among(pairs.map(&:first)) if sides.size > 1)), entry.topic]
      end
    end

    # Types may have a method from different modules, as Bit has its arithmetic.
    def commonest(methods) = methods.group_by(&:owner).values.max_by(&:size).first

    # Every object has +inspect+, so it is listed only where a comment has something to say.
    def own?(method, base)
      return false unless MethodEntry.of_gem?(method) && !base&.ancestors&.include?(method.owner)

      method.original_name != :inspect || @comments.definition_of(method)
    end

    def types_among(holders)
      having, lacking = array_types.partition { holders.include?(_1) }.map { |types| types.map { short_name(_1) } }
      return if lacking.empty?

      having.size > lacking.size ? "All but #{lacking.join(', ')}." : "Only #{having.join(', ')}."
    end
  end
end
