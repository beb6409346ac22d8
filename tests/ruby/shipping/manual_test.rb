# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/built_tree"
require_relative "../support/manual_example"

class ManualTest < CuriumTest
  include BuiltTree

  # An example that starts with `# needs NAME` runs where the gem's file is found.
  GEMS = { "Numo" => "numo/narray.rb", "Rover" => "rover.rb", "Rumale" => "rumale.rb", "ruby-vips" => "vips.rb" }.freeze
  DATABASE = ENV.fetch("CURIUM_TEST_DATABASE", nil)

  ManualExample::PAGES.each do |page|
    ManualExample.on(page).each.with_index(1) do |example, number|
      __send__(example.needs_gpu? ? :on_gpu : :on_each_device, "#{page} example #{number}", signatures: false) do
        skip_without_needs(example)
        output, status = run_example(example)

        assert_predicate status, :success?, example.code + output
      end
    end
  end

  on_cpu "an example fails if it shows a wrong result, or one that is never reached", signatures: false do
    { "1 + 1 # => 2.0\n" => /shows 2.0, but the result is 2$/, "3.2 # => about 3.14\n" => /the result is 3.2$/,
      "if false\n  1 # => 1\nend\n" => /not every result/, "1\n# => 1\n" => /not every/ }.each do |code, complaint|
      output, status = run_example(ManualExample.new(code))

      assert_match complaint, output
      refute_predicate status, :success?
    end
  end

  test "each link leads to a file, and to a heading in it" do
    broken = ManualExample::PAGES.flat_map do |page|
      links_on(page).reject { |path, anchor| leads_somewhere?(path, anchor) }.map { "#{page}: #{_1.join('#')}" }
    end

    assert_empty broken
  end

  private

  def run_example(example)
    Dir.mktmpdir do |folder|
      env = { "CURIUM_DEVICE" => Curium.device.to_s, "DATABASE_URL" => DATABASE }
      Open3.capture2e(env, RUBY, "-rcurium", example.write_to(folder), chdir: folder)
    end
  end

  def skip_without_needs(example)
    case (needs = example.code[/\A# needs (.*)/, 1])
    when *GEMS.keys then skip_without_gem(needs)
    when /pgvector/ then skip "CURIUM_TEST_DATABASE names no PostgreSQL server with pgvector" unless DATABASE
    when /\.cu\z/ then skip "Thrust comes with the CUDA toolkit, which is not here" unless thrust?
    end
  end

  def skip_without_gem(name)
    skip "#{name} is not installed" if Gem.find_files(GEMS.fetch(name)).empty?
  end

  def links_on(page)
    prose = ManualExample.text_of(page).gsub(/^```.*?^```/m, "").gsub(/`[^`\n]*`/, "")
    prose.scan(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/).map do |path, anchor|
      [path.empty? ? page : File.join(File.dirname(page), path), anchor]
    end
  end

  def leads_somewhere?(path, anchor)
    return false unless File.exist?(File.join(ROOT, path))

    anchor.nil? || ManualExample.text_of(path).scan(/^#+ (.*)/).flatten.any? do |heading|
      heading.downcase.gsub(/[^\w -]/, "").tr(" ", "-") == anchor
    end
  end
end
