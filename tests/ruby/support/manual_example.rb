# frozen_string_literal: true

# A Ruby example in the manual, as a program that fails unless each result is the one shown.
#
# A line that ends in `# => TEXT` must give a value whose +inspect+ is that text, and one that ends in
# `# => about NUMBER`, a number within a hundredth of that, or within 1e-12. A first line of `# needs a GPU` keeps the
# example off the CPU. A C++ block whose first line is `// NAME` is a file beside the examples of its page.
class ManualExample
  ROOT = File.expand_path("../../..", __dir__)
  PAGES = ["README.md", *Dir.glob("docs/**/*.md", base: ROOT)].freeze
  RESULT = /^(?<expression>[^#\n].*?) +# => (?<text>.*)$/

  CHECKER = <<~'RUBY'
    def shows(text, value)
      $shown += 1
      near = text[/\Aabout (.*)/, 1]&.then { Float(_1) }
      return if near ? (value - near).abs <= [near.abs / 100, 1e-12].max : value.inspect == text

      abort "the manual shows #{text}, but the result is #{value.inspect}"
    end
    $shown = 0
  RUBY

  def self.text_of(page) = File.read(File.join(ROOT, page), encoding: "UTF-8")
  def self.blocks(page, language) = text_of(page).scan(/^```#{language}\n(.*?)^```/m).flatten
  def self.on(page) = blocks(page, "ruby").map { new(_1, blocks(page, "cpp")) }

  attr_reader :code

  def initialize(code, cpp_blocks = [])
    @code = code
    @files = cpp_blocks.to_h { [_1[%r{\A// (\S+)$}, 1], _1] }.except(nil)
  end

  def needs_gpu? = code.start_with?("# needs a GPU")

  # @return [String] the path of the program, which is to be run in that folder
  def write_to(folder)
    @files.each { |name, text| File.write(File.join(folder, name), text) }
    checked = code.gsub(RESULT) { Regexp.last_match.then { "shows(#{_1[:text].inspect}, (#{_1[:expression]}))" } }
    ending = %(abort "not every result was checked" if $shown < #{code.scan('# =>').size}\n)
    File.join(folder, "example.rb").tap { File.write(_1, CHECKER + checked + ending) }
  end
end
