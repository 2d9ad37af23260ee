// The game's functions, for expressions. Their types are double, bool, Symbol, Id, and any struct of three floats.
using System;
using System.Runtime.InteropServices;
using AOT;

namespace Tumult
{
    /// <summary>Fills the results of a function that has no parameters. They start as zero.</summary>
    public delegate void FunctionMethod<TResult>(Call call, Span<TResult> results);

    /// <summary>Fills one result for each cell of the argument.</summary>
    public delegate void FunctionMethod<T1, TResult>(Call call, ReadOnlySpan<T1> first, Span<TResult> results);

    /// <summary>Fills one result for each cell of the arguments.</summary>
    public delegate void FunctionMethod<T1, T2, TResult>(Call call, ReadOnlySpan<T1> first, ReadOnlySpan<T2> second, Span<TResult> results);

    /// <summary>Fills one result for each cell of the arguments.</summary>
    public delegate void FunctionMethod<T1, T2, T3, TResult>(Call call, ReadOnlySpan<T1> first, ReadOnlySpan<T2> second,
        ReadOnlySpan<T3> third, Span<TResult> results);

    public sealed unsafe partial class GamePlugin
    {
        /// <summary>Answers a function with no parameters. `target` is the table that a result of type Id points into.</summary>
        public GamePlugin Function<TResult>(string name, FunctionMethod<TResult> run, string target = "")
            where TResult : unmanaged
            => Function(name, target, batch => run(batch.Call, batch.Results<TResult>()), GameFunction.TypeOf<TResult>());

        /// <summary>Answers a function with one parameter.</summary>
        public GamePlugin Function<T1, TResult>(string name, FunctionMethod<T1, TResult> run, string target = "")
            where T1 : unmanaged where TResult : unmanaged
            => Function(name, target, batch => run(batch.Call, batch.Argument<T1>(0), batch.Results<TResult>()),
                GameFunction.TypeOf<TResult>(), GameFunction.TypeOf<T1>());

        /// <summary>Answers a function with two parameters.</summary>
        public GamePlugin Function<T1, T2, TResult>(string name, FunctionMethod<T1, T2, TResult> run, string target = "")
            where T1 : unmanaged where T2 : unmanaged where TResult : unmanaged
            => Function(name, target, batch => run(batch.Call, batch.Argument<T1>(0), batch.Argument<T2>(1), batch.Results<TResult>()),
                GameFunction.TypeOf<TResult>(), GameFunction.TypeOf<T1>(), GameFunction.TypeOf<T2>());

        /// <summary>Answers a function with three parameters.</summary>
        public GamePlugin Function<T1, T2, T3, TResult>(string name, FunctionMethod<T1, T2, T3, TResult> run, string target = "")
            where T1 : unmanaged where T2 : unmanaged where T3 : unmanaged where TResult : unmanaged
            => Function(name, target,
                batch => run(batch.Call, batch.Argument<T1>(0), batch.Argument<T2>(1), batch.Argument<T3>(2), batch.Results<TResult>()),
                GameFunction.TypeOf<TResult>(), GameFunction.TypeOf<T1>(), GameFunction.TypeOf<T2>(), GameFunction.TypeOf<T3>());

        GamePlugin Function(string name, string target, GameFunction.Method run, uint result, params uint[] parameters)
            => Add("function", name, setup => new GameFunction(setup, run).Provide(name, target, result, parameters));
    }

    sealed unsafe class GameFunction
    {
        public delegate void Method(Batch batch);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int RunFunction(IntPtr self, Native.tumult_call* call, IntPtr rows, uint count, void** arguments, void* results);

        static readonly Callback<RunFunction> OnRun = new(Run);

        readonly Setup setup;
        readonly Method method;

        public GameFunction(Setup setup, Method method)
        {
            this.setup = setup;
            this.method = method;
        }

        public static uint TypeOf<T>() where T : unmanaged => CellType.Of<T>() switch
        {
            (Native.TUMULT_F32, 3) => Native.TUMULT_F32,
            var (type, _) when type is Native.TUMULT_F64 or Native.TUMULT_BOOL or Native.TUMULT_SYMBOL or Native.TUMULT_ID => type,
            _ => throw new ArgumentException($"a function takes and gives double, bool, Symbol, Id or Vector3, not {typeof(T).Name}"),
        };

        public void Provide(string name, string target, uint result, uint[] parameters)
        {
            if (setup.Replaying) return;
            var function = new Native.tumult_function
            {
                size = (uint)sizeof(Native.tumult_function),
                result = result,
                parameters = setup.Memory.Copy(parameters),
                parameter_count = (ulong)parameters.Length,
                help = setup.Memory.Text("The game's own"),
                target = setup.Memory.Text(target),
                run = OnRun.Address,
            };
            setup.Provide(Native.TUMULT_FUNCTION, name, function, this);
        }

        [MonoPInvokeCallback(typeof(RunFunction))]
        static int Run(IntPtr self, Native.tumult_call* call, IntPtr rows, uint count, void** arguments, void* results)
        {
            try
            {
                GameFunction function = Callback.Target<GameFunction>(self);
                function.method(new Batch(new Call(function.setup, call), (int)count, arguments, results));
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        public readonly ref struct Batch
        {
            readonly int count;
            readonly void** arguments;
            readonly void* results;

            public Batch(Call call, int count, void** arguments, void* results)
            {
                Call = call;
                this.count = count;
                this.arguments = arguments;
                this.results = results;
            }

            public Call Call { get; }

            public ReadOnlySpan<T> Argument<T>(int index) where T : unmanaged => new ReadOnlySpan<T>(arguments[index], count);

            public Span<T> Results<T>() where T : unmanaged
            {
                var cells = new Span<T>(results, count);
                cells.Clear();
                return cells;
            }
        }
    }
}
