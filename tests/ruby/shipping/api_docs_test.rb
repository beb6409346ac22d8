# frozen_string_literal: true

require "cgi"
require_relative "../test_helper"
require_relative "../support/built_tree"

class ApiDocsTest < CuriumTest
  include BuiltTree

  on_cpu "the reference has the public methods where users find them, and no private name", signatures: false do
    skip "YARD is not installed" if Gem.find_files("yard.rb").empty?
    pages = generate

    assert_shows_methods pages
    assert_empty pages.keys.grep(/Methods|ABI|Operation\z|Kernels|Compiling/)
    assert_empty pages.select { |_, text| text.match?(/reduce_named|Curium::Methods|handle_id/) }.keys
  end

  on_cpu "every public module, constant and method has a description", signatures: false do
    skip "YARD is not installed" if Gem.find_files("yard.rb").empty?
    # Two names are added with no comment, to show that it would notice.
    program = <<~RUBY
      Curium::Device.class_eval("def name = to_s", "\#{ApiDocs::LIB}/curium/runtime/device.rb", 1)
      Curium::Device.const_set(:COUNT, 1)
      puts ApiDocs.undescribed
    RUBY
    found = run!(RUBY, "-r#{ROOT}/tools/api_docs", "-e", program).split

    assert_equal %w[Curium::Device#name Curium::Device::COUNT], found
  end

  private

  def assert_shows_methods(pages)
    arrays = pages.fetch("Curium/NArray")

    assert_empty Curium::DFloat.public_instance_methods.grep(/\A\w+\z/).reject { arrays.include?("##{_1}") } -
                 Object.instance_methods
    assert_match(/#argmax\(\*axes, axis: nil, keepdims: false, nan: false\).{0,20} The index of the greatest/, arrays)
    assert_match(/#signbit [^#]* Only BFloat, DFloat, HFloat, SFloat\./, arrays)
    assert_match(/#<\(other\) [^#]*Also known as: lt Whether each element is less/, arrays)
    assert_match(/\.log1p\(x\) [^.]*accurate near 0/, pages.fetch("Curium/NMath"))
    assert_match(/#to_f[^#]*Raises RecordingError/, pages.fetch("Curium/TracedNumber"))
    assert_match(/#size[^#]*Also known as: length, total/, pages.fetch("Curium/RObject"))
    assert_includes pages.fetch("Curium/NN"), ".conv2d(input, weight, bias: nil, stride: 1"
    assert_includes pages.fetch("Curium/Linalg"), ".solve_triangular(a, b, lower: false)"
  end

  # @return [Hash{String => String}] the text of each page
  def generate
    Dir.mktmpdir do |folder|
      run!(RUBY, "-r#{ROOT}/tools/api_docs", "-e", "ApiDocs.write(ARGV[0])", folder)
      Dir.glob("**/*.html", base: folder).to_h do |name|
        html = File.read(File.join(folder, name), encoding: "UTF-8")
        [name.delete_suffix(".html"), CGI.unescapeHTML(html.gsub(/<[^>]*>/, "")).gsub(/\s+/, " ")]
      end
    end
  end
end
