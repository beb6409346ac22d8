# frozen_string_literal: true

require "fileutils"
require "net/http"
require "openssl"
require "tempfile"

# Fetches a file over HTTP. It takes its name only once it is whole.
module Download
  class Error < StandardError; end

  # The server has answered that there is no such file.
  class NotFound < Error; end

  REDIRECTS = 5
  FAILURES = [SystemCallError, IOError, SocketError, Timeout::Error, OpenSSL::SSL::SSLError, Net::ProtocolError,
              Net::HTTPBadResponse, URI::Error].freeze

  class << self
    # Yields the bytes so far, and the total if the server gave it.
    def save(url, path, &progress)
      get(URI(url), REDIRECTS) do |response|
        FileUtils.mkdir_p(File.dirname(path), mode: 0o700)
        Tempfile.create([File.basename(path), ".part"], File.dirname(path), binmode: true) do |file|
          copy(response, file, &progress)
          File.rename(file.path, path)
        end
      end
    rescue Error, *FAILURES => e
      raise e.is_a?(NotFound) ? NotFound : Error, "cannot download #{url}: #{e.message}"
    end

    private

    def get(uri, redirects, &block)
      raise Error, "#{uri} is not an HTTP address" unless uri.is_a?(URI::HTTP) && uri.hostname

      Net::HTTP.start(uri.hostname, uri.port, use_ssl: uri.scheme == "https", max_retries: 0) do |http|
        # Uncompressed, the body can be checked against its stated length.
        http.request_get(uri, "Accept-Encoding" => "identity") do |response|
          next yield response if response.is_a?(Net::HTTPOK)

          get(uri + redirection(response, redirects), redirects - 1, &block)
        end
      end
    end

    def redirection(response, allowed)
      answer = "the server answered #{response.code} #{response.message}".strip
      raise NotFound, answer if response.is_a?(Net::HTTPNotFound)
      raise Error, answer unless response.is_a?(Net::HTTPRedirection) && response["location"]
      raise Error, "it is redirected more than #{REDIRECTS} times" if allowed.zero?

      response["location"]
    end

    def copy(response, file)
      raise Error, "the server sent a web page in its place" if response.content_type == "text/html"

      total = response.content_length
      response.read_body do |chunk|
        file.write(chunk)
        yield file.pos, total
      end
      raise Error, "it ended after #{file.pos} of #{total} bytes" if total && file.pos != total

      file.fsync
    end
  end
end
