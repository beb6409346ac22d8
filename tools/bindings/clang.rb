# frozen_string_literal: true

require "ffi"

module Bindings
  # The part of libclang, the C interface to clang's parser, that the generator needs.
  module Clang
    extend FFI::Library

    ffi_lib "libclang-19.so.19"

    # A CXString.
    class Text < FFI::Struct
      layout :data, :pointer, :flags, :uint

      def take = Clang.clang_getCString(self).tap { Clang.clang_disposeString(self) }
    end

    # A CXSourceLocation.
    class Location < FFI::Struct
      layout :data, [:pointer, 2], :offset, :uint

      def path
        file = FFI::MemoryPointer.new(:pointer)
        Clang.clang_getExpansionLocation(self, file, nil, nil, nil)
        Clang.clang_getFileName(file.read_pointer).take
      end
    end

    # A CXType.
    class Type < FFI::Struct
      KINDS = {
        2 => :void, 3 => :bool, 13 => :char, 21 => :float, 22 => :double, 101 => :pointer, 105 => :record,
        106 => :enum, 107 => :typedef, 110 => :function, 111 => :function, 112 => :array, 114 => :open_array,
        119 => :elaborated, **[5, *8..11].to_h { [_1, :unsigned] }, **[14, *16..19].to_h { [_1, :signed] }
      }.freeze

      layout :kind, :int, :data, [:pointer, 2]

      def kind = KINDS[self[:kind]]
      def spelling = Clang.clang_getTypeSpelling(self).take
      def canonical = Clang.clang_getCanonicalType(self)
      def declaration = Clang.clang_getTypeDeclaration(self)
      def const? = Clang.clang_isConstQualifiedType(canonical) == 1
      def pointee = Clang.clang_getPointeeType(self)
      def element = Clang.clang_getArrayElementType(self)
      def length = Clang.clang_getArraySize(self)
      def bytes = Clang.clang_Type_getSizeOf(self)
      def alignment = Clang.clang_Type_getAlignOf(self)
      def bit_offset_of(field) = Clang.clang_Type_getOffsetOf(self, field)

      # What a typedef, or a name with a keyword before it, stands for.
      def unwrapped = kind == :typedef ? declaration.underlying_type : Clang.clang_Type_getNamedType(self)
    end

    # A CXCursor: a declaration, or a macro's definition.
    class Cursor < FFI::Struct
      KINDS = {
        2 => :struct, 3 => :union, 5 => :enum, 6 => :field, 7 => :enumerator, 8 => :function, 9 => :variable,
        10 => :parameter, 20 => :typedef, 23 => :linkage, 36 => :alias, 501 => :macro
      }.freeze
      CONTINUE = 1

      layout :kind, :int, :extra, :int, :data, [:pointer, 3]

      def kind = KINDS[self[:kind]]
      def name = Clang.clang_getCursorSpelling(self).take
      def id = Clang.clang_getCursorUSR(self).take
      def header = Clang.clang_getCursorLocation(self).path&.then { File.basename(_1) }
      def type = Clang.clang_getCursorType(self)
      def result_type = Clang.clang_getCursorResultType(self)
      def underlying_type = Clang.clang_getTypedefDeclUnderlyingType(self)
      def integer_type = Clang.clang_getEnumDeclIntegerType(self)
      def parameters = Array.new(Clang.clang_Cursor_getNumArguments(self)) { Clang.clang_Cursor_getArgument(self, _1) }
      def bit_width = Clang.clang_getFieldDeclBitWidth(self).then { _1 unless _1.negative? }
      def referenced = Clang.clang_getCursorReferenced(self)
      def definition? = Clang.clang_isCursorDefinition(self) == 1
      def unnamed? = Clang.clang_Cursor_isAnonymous(self) == 1
      def anonymous_member? = Clang.clang_Cursor_isAnonymousRecordDecl(self) == 1
      def takes_arguments? = Clang.clang_Cursor_isMacroFunctionLike(self) == 1
      def invalid? = Clang.clang_isInvalidDeclaration(self) == 1

      # Whether a library has it under its own name, which is not so of inline functions and C++ overloads.
      def c_symbol? = !definition? && Clang.clang_Cursor_getMangling(self).take == name

      def enumerator_value(signed:)
        signed ? Clang.clang_getEnumConstantDeclValue(self) : Clang.clang_getEnumConstantDeclUnsignedValue(self)
      end

      def children
        found = []
        visitor = lambda do |child, _parent, _data|
          found << Cursor.new.tap { _1.to_ptr.put_bytes(0, child.to_ptr.read_bytes(size)) }
          CONTINUE
        end
        Clang.clang_visitChildren(self, visitor, nil)
        found
      end

      # @return [Integer, Float, String, nil] a variable's initial value, if clang can compute it
      def value
        result = Clang.clang_Cursor_Evaluate(self)
        Clang.value_of(result).tap { Clang.clang_EvalResult_dispose(result) } unless result.null?
      end
    end

    # A CXUnsavedFile.
    class Source < FFI::Struct
      layout :name, :pointer, :text, :pointer, :length, :ulong
    end

    cursor = Cursor.by_value
    type = Type.by_value
    text = Text.by_value
    {
      [[cursor], text] => %i[getCursorSpelling getCursorUSR Cursor_getMangling],
      [[cursor], type] => %i[getCursorType getCursorResultType getTypedefDeclUnderlyingType getEnumDeclIntegerType],
      [[cursor], :int] => %i[Cursor_getNumArguments getFieldDeclBitWidth isCursorDefinition Cursor_isAnonymous
                             Cursor_isAnonymousRecordDecl Cursor_isMacroFunctionLike isInvalidDeclaration],
      [[cursor], cursor] => %i[getCursorReferenced],
      [[cursor], :int64] => %i[getEnumConstantDeclValue],
      [[cursor], :uint64] => %i[getEnumConstantDeclUnsignedValue],
      [[cursor], :pointer] => %i[Cursor_Evaluate],
      [[cursor], Location.by_value] => %i[getCursorLocation],
      [[cursor, :uint], cursor] => %i[Cursor_getArgument],
      [[cursor, callback([cursor, cursor, :pointer], :int), :pointer], :uint] => %i[visitChildren],
      [[type], text] => %i[getTypeSpelling],
      [[type], type] => %i[getCanonicalType getPointeeType getArrayElementType Type_getNamedType],
      [[type], cursor] => %i[getTypeDeclaration],
      [[type], :int] => %i[isConstQualifiedType],
      [[type], :int64] => %i[getArraySize Type_getSizeOf Type_getAlignOf],
      [[type, :string], :int64] => %i[Type_getOffsetOf],
      [[text], :string] => %i[getCString],
      [[text], :void] => %i[disposeString],
      [[Location.by_value, *[:pointer] * 4], :void] => %i[getExpansionLocation],
      [%i[pointer], text] => %i[getFileName],
      [%i[pointer], cursor] => %i[getTranslationUnitCursor],
      [%i[pointer], :int] => %i[getNumDiagnostics getDiagnosticSeverity EvalResult_getKind EvalResult_isUnsignedInt],
      [%i[pointer], :int64] => %i[EvalResult_getAsLongLong],
      [%i[pointer], :uint64] => %i[EvalResult_getAsUnsigned],
      [%i[pointer], :double] => %i[EvalResult_getAsDouble],
      [%i[pointer], :string] => %i[EvalResult_getAsStr],
      [%i[pointer], :void] => %i[EvalResult_dispose],
      [%i[pointer uint], :pointer] => %i[getDiagnostic],
      [%i[pointer uint], text] => %i[formatDiagnostic],
      [%i[int int], :pointer] => %i[createIndex],
      [%i[pointer string pointer int pointer uint uint], :pointer] => %i[parseTranslationUnit]
    }.each { |signature, names| names.each { attach_function :"clang_#{_1}", *signature } }

    # A parsed C++ source. It is never released, since its cursors point into it.
    class Unit
      NAME = "headers.cpp"
      KEEP_MACROS = 0x01
      ERROR = 3
      WITH_LOCATION = 0x01

      def initialize(text, options)
        source = Source.new
        source[:name], source[:text], *words = [NAME, text, *options].map { FFI::MemoryPointer.from_string(_1) }
        source[:length] = text.bytesize
        list = FFI::MemoryPointer.new(:pointer, words.size).write_array_of_pointer(words)
        @unit = Clang.clang_parseTranslationUnit(Clang.clang_createIndex(0, 0), NAME, list, words.size, source, 1,
                                                 KEEP_MACROS)
        raise "clang could not start to parse the headers" if @unit.null?
      end

      # @return [Array<Cursor>] the macros, and the declarations at the top or in an extern "C" block
      def declarations = flatten(Clang.clang_getTranslationUnitCursor(@unit))

      # @return [Array<String>]
      def errors
        Array.new(Clang.clang_getNumDiagnostics(@unit)) { Clang.clang_getDiagnostic(@unit, _1) }
             .select { Clang.clang_getDiagnosticSeverity(_1) >= ERROR }
             .map { Clang.clang_formatDiagnostic(_1, WITH_LOCATION).take }
      end

      private

      def flatten(parent) = parent.children.flat_map { _1.kind == :linkage ? flatten(_1) : [_1] }
    end

    # What a CXEvalResult holds.
    def self.value_of(result)
      case [clang_EvalResult_getKind(result), clang_EvalResult_isUnsignedInt(result)]
      in [1, 0] then clang_EvalResult_getAsLongLong(result)
      in [1, _] then clang_EvalResult_getAsUnsigned(result)
      in [2, _] then clang_EvalResult_getAsDouble(result)
      in [4, _] then clang_EvalResult_getAsStr(result)
      else nil
      end
    end
  end
end
