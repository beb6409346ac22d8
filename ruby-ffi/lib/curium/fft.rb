# frozen_string_literal: true

module Curium
  # Discrete Fourier transforms, under numo-pocketfft's names. SFloat, SComplex and the half types are transformed in
  # single precision, and all others in double.
  #
  # +n+ is the signal's length along the last transformed axis, or an Array of those along the last so many. The
  # input is cut, or padded with zeros, to fit.
  module FFT
    TRANSFORMS = %i[fft ifft rfft irfft].freeze # in the order of their numbers
    MODES = %i[full same valid].freeze
    private_constant :TRANSFORMS, :MODES

    class << self
      # @!method fft(array, n: nil, axis: nil)
      #   Transforms a vector, or each line along +axis+.
      # @!method ifft(array, n: nil, axis: nil)
      #   The inverse of {fft}, which divides by the length.
      # @!method rfft(array, n: nil, axis: nil)
      #   The first <tt>n / 2 + 1</tt> terms of a real signal's spectrum.
      # @!method irfft(array, n: nil, axis: nil)
      #   The inverse of {rfft}. An odd length must be given as +n+.
      # @!method fft2(array, n: nil, axes: nil)
      #   Transforms a matrix, or each plane along two +axes+.
      # @!method ifft2(array, n: nil, axes: nil)
      #   {ifft}, over two axes.
      # @!method rfft2(array, n: nil, axes: nil)
      #   {rfft}, over two axes.
      # @!method irfft2(array, n: nil, axes: nil)
      #   {irfft}, over two axes.
      # @!method fftn(array, n: nil, axes: nil)
      #   Transforms along every axis, or along +axes+.
      # @!method ifftn(array, n: nil, axes: nil)
      #   {ifft}, over every axis or over +axes+.
      # @!method rfftn(array, n: nil, axes: nil)
      #   {rfft}, over every axis or over +axes+.
      # @!method irfftn(array, n: nil, axes: nil)
      #   {irfft}, over every axis or over +axes+.
      TRANSFORMS.each do |name|
        define_method(name) { |array, n: nil, axis: nil| transform(name, 1, array, axis, n) }
        define_method(:"#{name}2") { |array, n: nil, axes: nil| transform(name, 2, array, axes, n) }
        define_method(:"#{name}n") { |array, n: nil, axes: nil| transform(name, nil, array, axes, n) }
      end

      # The linear convolution of two arrays with as many axes each. It is real unless one of them is complex.
      # @param mode [Symbol] +:full+; +:same+ for its middle, in the first array's shape; or +:valid+ for the part
      #   where one array lies wholly within the other
      # @param axes [Integer, Array<Integer>, Range, nil] those to convolve along, or else all; the others are broadcast
      # @return [NArray]
      def fftconvolve(a, b, mode: :full, axes: nil)
        number = MODES.index { _1.name == mode.to_s } or
          raise ArgumentError, "fftconvolve: mode #{mode.inspect} is none of #{MODES.join(', ')}"
        ids = [a, b].map { id_of(:fftconvolve, _1) }
        axes = packed(:fftconvolve, axes_of(:fftconvolve, a, axes))
        Call.open { _1.array(:curium_fftconvolve_along, *ids, number, *axes) }
      end

      # @!method fftshift(array, axes: nil)
      #   A spectrum with its zero frequency moved to the middle of every axis, or of +axes+.
      # @!method ifftshift(array, axes: nil)
      #   The inverse of {fftshift}.
      %i[fftshift ifftshift].each do |name|
        define_method(name) do |array, axes: nil|
          id_of(name, array)
          Functions.compute(name, array, Values.integers(axes_of(name, array, axes)))
        end
      end

      # @!method fftfreq(count, spacing = 1, dtype: DFloat)
      #   The frequency of each term of the {fft} of +count+ samples that are +spacing+ apart.
      # @!method rfftfreq(count, spacing = 1, dtype: DFloat)
      #   As {fftfreq}, for the terms of {rfft}.
      %i[fftfreq rfftfreq].each do |name|
        define_method(name) do |count, spacing = 1, dtype: DFloat|
          generate(name, count, [Arguments.number(name, "the spacing", spacing)], dtype)
        end
      end

      # @!method hanning(count, periodic: false, dtype: DFloat)
      #   Hann's window. It is symmetric, as for a filter. A periodic one, as for a spectrogram, is that of
      #   <tt>count + 1</tt> without its last element.
      # @!method hamming(count, periodic: false, dtype: DFloat)
      #   Hamming's window, with the keywords of {hanning}.
      # @!method blackman(count, periodic: false, dtype: DFloat)
      #   Blackman's window, with the keywords of {hanning}.
      # @!method bartlett(count, periodic: false, dtype: DFloat)
      #   Bartlett's window, with the keywords of {hanning}.
      %i[hanning hamming blackman bartlett].each do |name|
        define_method(name) { |count, periodic: false, dtype: DFloat| generate(name, count, [periodic ? 1 : 0], dtype) }
      end

      # Kaiser's window, which narrows as +beta+ grows from 0 to 700.
      # @return [NArray]
      def kaiser(count, beta, periodic: false, dtype: DFloat)
        generate(:kaiser, count, [Arguments.number(:kaiser, "beta", beta), periodic ? 1 : 0], dtype)
      end

      private

      # @param rank [Integer, nil] how many axes the method transforms, if it has a fixed number
      def transform(kind, rank, array, axes, lengths)
        name = rank == 1 ? kind : [kind, rank || :n].join.to_sym
        id = id_of(name, array)
        axes &&= axes_of(name, array, axes)
        check_rank(name, array, axes, rank) if rank
        lists = [axes, lengths].flat_map { packed(name, [*_1]) }
        Call.open { |call| call.array(:curium_fft, TRANSFORMS.index(kind), id, *lists) }
      end

      # @return [Array] empty for +nil+, which the library takes for every axis
      def axes_of(name, array, axes)
        list = (axes in Range | Enumerator) ? array.__send__(:axis_list, name, [axes]) : [*axes]
        axes && list.empty? ? raise(ArgumentError, "#{name}: axes: names no axis") : list
      end

      def generate(name, count, arguments, dtype)
        count = Arguments.integer(name, "the count", count)
        Functions.compute(name, count, *arguments, ElementType.of(dtype).number, Curium.device.index)
      end

      def packed(name, list)
        raise TypeError, "#{name}: axes and lengths are Integers, not #{list}" unless list.all?(Integer)

        [Values.pack(list), list.size]
      end

      def id_of(name, array)
        raise ArgumentError, "#{name} takes an NArray, not #{array.class}" unless array.is_a?(NArray)

        Handle.id_of(array)
      end

      def check_rank(name, array, axes, rank)
        if axes.nil? && array.ndim != rank
          raise ArgumentError, "#{name}: shape #{array.shape} is not #{rank}-d; give #{rank == 1 ? 'axis' : 'axes'}:"
        end
        raise ArgumentError, "#{name} transforms #{rank}-d signals, not axes #{axes}" if axes && axes.size != rank
      end
    end
  end
end
