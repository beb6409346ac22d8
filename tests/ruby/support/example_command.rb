# frozen_string_literal: true

# Runs a program of examples/ as a user would, in a locale that says nothing of UTF-8.
module ExampleCommand
  FOLDER = File.expand_path("../../../examples", __dir__)

  # @return [Array(String, String)] what it printed to standard output and to standard error
  def run_example(name, *arguments, status: 0, env: {}, **options)
    env = { "CURIUM_DEVICE" => Curium.device.to_s, "LC_ALL" => "C", **env }
    *texts, result = Open3.capture3(env, CuriumTest::RUBY, File.join(FOLDER, name), *arguments, **options)

    assert_equal status, result.exitstatus, texts.last
    texts.map { _1.force_encoding("utf-8") }
  end

  def assert_refuses(why, name, *arguments, **options)
    output, errors = run_example(name, *arguments, status: 1, **options)

    assert_empty output
    assert_match(/\A#{name}: .*#{why}.*\n\z/, errors)
  end
end
