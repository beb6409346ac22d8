# frozen_string_literal: true

require_relative "core"

module Curium
  class Sparse
    # Iterative methods. Each raises LinalgError, with the residual, if it does not converge. Those that solve
    # <tt>a.dot(x) = b</tt> take these options:
    #
    # - +x0:+ a first guess
    # - +rtol:+ and +atol:+; the true residual's length must be at most <tt>max(rtol * |b|, atol)</tt>
    # - +maxiter:+, by default ten for each unknown
    # - +preconditioner:+ <tt>:jacobi</tt>, or a matrix or a callable that approximates the inverse; or give a block
    module Solvers
      ENDS = %w[LM LA SA].freeze
      private_constant :ENDS

      # Conjugate gradients, for a symmetric or Hermitian matrix that is definite.
      # @return [NArray]
      def cg(a, b, **options, &block) = solve(:cg, a, b, [1, 0], **options, &block)

      # Stabilised biconjugate gradients, for any square matrix.
      # @return [NArray]
      def bicgstab(a, b, **options, &block) = solve(:bicgstab, a, b, [1, 0], **options, &block)

      # The generalised minimal residual method, for any square matrix: surer than {#bicgstab}, and slower.
      # @param restart [Integer] how many vectors it keeps
      # @return [NArray]
      def gmres(a, b, restart: 20, **options, &block) = solve(:gmres, a, b, [restart, 0], **options, &block)

      # Least squares, for a matrix of any shape. A preconditioner approximates the inverse of its adjoint times itself.
      # @param damp [Float] it minimises <tt>|a x - b|**2 + |damp x|**2</tt>
      # @return [NArray]
      def lsqr(a, b, damp: 0.0, rtol: 1e-6, **options, &block) = solve(:lsqr, a, b, [1, damp], rtol:, **options, &block)

      # A few eigenvalues of a symmetric or Hermitian matrix, with every repeat of each.
      # @param which [String, Symbol] "LM" for the largest in magnitude, "LA" for the largest, or "SA" for the smallest
      # @param tol [Float] of each residual, over its eigenvalue; 0 asks for all of the type's digits
      # @param ncv [Integer, nil] how many vectors it keeps
      # @param maxiter [Integer, nil] how often it may restart
      # @return [Array(NArray, NArray)] the eigenvalues in ascending order, and their vectors as columns
      def eigsh(a, count = 6, k: count, which: "LM", tol: 0.0, ncv: nil, maxiter: nil)
        ends = ENDS.index(which.to_s.upcase) or
          raise ArgumentError, "eigsh: which must be one of #{ENDS}, not #{Shown[which]}; for a matrix with no " \
                               "negative eigenvalue, SA gives those of least magnitude"
        arguments = [Core.id_of(:eigsh, a), Arguments.int64(:eigsh, "k", k), ends, real(:eigsh, :tol, tol),
                     limit(:eigsh, :ncv, ncv), limit(:eigsh, :maxiter, maxiter)]
        iterate(:curium_solver_eigsh, arguments, 2)
      end

      private

      def solve(name, a, b, (restart, damp), x0: nil, rtol: 1e-5, atol: 0.0, maxiter: nil, preconditioner: nil, &block)
        raise ArgumentError, "#{name}: give a preconditioner or a block, not both" if preconditioner && block

        matrix = Core.id_of(name, a)
        vectors = (x0.nil? ? [b] : [b, x0]).map { a.__send__(:beside_values, name, _1) }
        kind, apply = preconditioning(name, preconditioner || block)
        arguments = [ABI::SOLVERS.index(name), matrix, *[*Core.ids(vectors), 0].first(2), real(name, :rtol, rtol),
                     real(name, :atol, atol), limit(name, :maxiter, maxiter), ABI::PRECONDITIONERS.index(kind),
                     Arguments.int64(name, "restart", restart), real(name, :damp, damp)]
        iterate(:curium_solver_new, arguments, 1) { a.__send__(:beside_values, name, apply.call(_1)) }.first
      end

      def preconditioning(name, given)
        case given
        when nil then [:none, nil]
        when :jacobi, "jacobi" then [:jacobi, nil]
        when Sparse, NArray then [:custom, given.method(:dot)]
        else
          return [:custom, given] if given.respond_to?(:call)

          raise TypeError, "#{name}: the preconditioner must be :jacobi, a matrix or a callable, not #{Shown[given]}"
        end
      end

      # Each step is a call of its own, so an interrupt can come between two. The block preconditions.
      def iterate(function, arguments, count)
        Call.open do |holder|
          holder.borrow(function, *arguments) do |solver|
            answer = nil
            until (state = step(solver, answer)) == ABI::SOLVER_DONE
              answer = (yield result(solver, 0) if state == ABI::SOLVER_ASKING)
            end
            Array.new(count) { result(solver, _1) }
          end
        end
      end

      def step(solver, answer) = Call.open { _1.int32(:curium_solver_step, solver, answer ? Handle.id_of(answer) : 0) }
      def result(solver, index) = Call.open { |call| call.array(:curium_solver_result, solver, index) }
      def real(name, option, value) = Arguments.number(name, option, value).to_f

      def limit(name, option, value)
        return -1 if value.nil?

        count = Arguments.int64(name, option, value)
        count.negative? ? raise(ArgumentError, "#{name}: #{option} is negative") : count
      end
    end
  end
end
