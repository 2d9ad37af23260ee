// The game's metrics and events, for the director. Both are answers of the game, so both go through `ask_game`.
using System;
using System.Runtime.InteropServices;
using AOT;

namespace Tumult
{
    /// <summary>Says how much of one kind of chaos there is. `director` is a row of the table `directors`.</summary>
    public delegate double MetricMethod(Call call, Id director);

    /// <summary>Says whether the director may choose an event that has these settings. It must change nothing.</summary>
    public delegate bool CanStartMethod(Call call, Value settings);

    /// <summary>Starts an occurrence or carries it on. False says that it could not start, or that it is over.</summary>
    public delegate bool OccurrenceMethod(Call call, Occurrence occurrence);

    /// <summary>Ends an occurrence that started.</summary>
    public delegate void EndMethod(Call call, Occurrence occurrence);

    /// <summary>One time that an event happens.</summary>
    public readonly struct Occurrence
    {
        readonly Native.tumult_occurrence raw;

        internal Occurrence(Native.tumult_occurrence raw, Value settings)
        {
            this.raw = raw;
            Settings = settings;
        }

        /// <summary>Its row of the table `occurrences`.</summary>
        public Id Id => new Id(raw.id);

        /// <summary>The director that sent it.</summary>
        public Id Director => new Id(raw.director);

        /// <summary>The event's name.</summary>
        public Symbol Event => new Symbol(raw.@event);

        /// <summary>The event's `size`, which is 1 unless content says otherwise.</summary>
        public double Size => raw.magnitude;

        /// <summary>The seconds since it started.</summary>
        public double Age => raw.age;

        /// <summary>What content gives the event under `with`.</summary>
        public Value Settings { get; }
    }

    public sealed partial class GamePlugin
    {
        /// <summary>Measures one kind of chaos, from `low` to `high`. `scale` is about the size of one event.</summary>
        public GamePlugin Metric(string name, MetricMethod measure, double scale = 1, double low = 0, double high = double.PositiveInfinity)
            => Add("metric", name, setup => new GameMetric(setup, measure, name, scale, low, high).Provide(name));

        /// <summary>Carries out the events that give this name as their `plugin`.</summary>
        public GamePlugin Event(string name, OccurrenceMethod start, CanStartMethod? canStart = null, OccurrenceMethod? tick = null, EndMethod? end = null)
            => Add("event", name, setup => new GameEvent(setup, canStart, start, tick, end).Provide(name));
    }

    /// <summary>Asks the game for one number, which a recording keeps. A replay takes it from there instead.</summary>
    abstract unsafe class Recorded
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int AnswerFunction(Question* question, Native.tumult_call* call);

        static readonly Callback<AnswerFunction> OnAnswer = new(RunAnswer);

        protected Recorded(Setup setup) => Setup = setup;

        protected Setup Setup { get; }

        protected abstract double Answer(Call call, int step, void* subject);

        protected static int Ask(IntPtr self, Native.tumult_call* call, int step, void* subject, out double answer)
        {
            var question = new Question { Self = self, Step = step, Subject = subject };
            bool replaying = Callback.Target<Recorded>(self).Setup.Replaying;
            var game = new Native.tumult_callback { run = replaying ? IntPtr.Zero : OnAnswer.Address, self = (IntPtr)(&question) };
            int status = call->kernel->AskGame(call, 0, game, &question.Answer, sizeof(double));
            answer = question.Answer;
            // A replay that has left the recorded run finds no answer. Its hashes then tell where.
            return status == Native.TUMULT_REFUSED ? Native.TUMULT_OK : status;
        }

        [MonoPInvokeCallback(typeof(AnswerFunction))]
        static int RunAnswer(Question* question, Native.tumult_call* call)
        {
            try
            {
                Recorded asked = Callback.Target<Recorded>(question->Self);
                question->Answer = asked.Answer(new Call(asked.Setup, call), question->Step, question->Subject);
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        struct Question
        {
            public IntPtr Self;
            public int Step;
            public void* Subject;
            public double Answer;
        }
    }

    sealed unsafe class GameMetric : Recorded
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate IntPtr ChaosFunction(IntPtr self, uint* count);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int MeasureFunction(IntPtr self, Native.tumult_call* call, ulong director, double* amounts);

        static readonly Callback<ChaosFunction> OnChaos = new(Chaos);
        static readonly Callback<MeasureFunction> OnMeasure = new(Measure);

        readonly MetricMethod measure;
        readonly IntPtr chaos;

        public GameMetric(Setup setup, MetricMethod measure, string name, double scale, double low, double high) : base(setup)
        {
            this.measure = measure;
            chaos = setup.Memory.Copy(new Native.tumult_chaos { name = setup.Memory.Text(name), scale = scale, low = low, high = high });
        }

        public void Provide(string name)
        {
            var functions = new Native.tumult_metric { size = (uint)sizeof(Native.tumult_metric), chaos = OnChaos.Address, measure = OnMeasure.Address };
            Setup.Provide(Native.TUMULT_METRIC_ID, name, functions, this);
        }

        protected override double Answer(Call call, int step, void* director) => measure(call, *(Id*)director);

        [MonoPInvokeCallback(typeof(ChaosFunction))]
        static IntPtr Chaos(IntPtr self, uint* count)
        {
            *count = 1;
            return Callback.Target<GameMetric>(self).chaos;
        }

        [MonoPInvokeCallback(typeof(MeasureFunction))]
        static int Measure(IntPtr self, Native.tumult_call* call, ulong director, double* amounts) => Ask(self, call, 0, &director, out *amounts);
    }

    sealed unsafe class GameEvent : Recorded
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int CreateFunction(IntPtr self, Native.tumult_call* call, Native.tumult_scope* scope, IntPtr* instance);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int CanStartFunction(IntPtr instance, Native.tumult_call* call, uint* possible);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int GoFunction(IntPtr instance, Native.tumult_call* call, void* occurrence, uint* going);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int EndFunction(IntPtr instance, Native.tumult_call* call, void* occurrence);

        enum Step { CanStart, Start, Tick, End }

        static readonly Callback<CreateFunction> OnCreate = new(Create);
        static readonly Callback<CanStartFunction> OnCanStart = new(CanStart);
        static readonly Callback<GoFunction> OnStart = new(Start), OnTick = new(Tick);
        static readonly Callback<EndFunction> OnEnd = new(End);

        readonly CanStartMethod? canStart;
        readonly OccurrenceMethod start;
        readonly OccurrenceMethod? tick;
        readonly EndMethod? end;
        Value settings = new Value(IntPtr.Zero);

        public GameEvent(Setup setup, CanStartMethod? canStart, OccurrenceMethod start, OccurrenceMethod? tick, EndMethod? end) : base(setup)
        {
            this.canStart = canStart;
            this.start = start;
            this.tick = tick;
            this.end = end;
        }

        public void Provide(string name)
        {
            var functions = new Native.tumult_event
            {
                size = (uint)sizeof(Native.tumult_event),
                create = OnCreate.Address,
                can_start = OnCanStart.If(canStart),
                start = OnStart.Address,
                tick = OnTick.If(tick),
                end = OnEnd.If(end),
            };
            Setup.Provide(Native.TUMULT_EVENT_ID, name, functions, this);
        }

        protected override double Answer(Call call, int step, void* subject)
        {
            if ((Step)step == Step.CanStart) return canStart!(call, settings) ? 1 : 0;
            var occurrence = new Occurrence(*(Native.tumult_occurrence*)subject, settings);
            if ((Step)step != Step.End) return ((Step)step == Step.Start ? start : tick!)(call, occurrence) ? 1 : 0;
            end!(call, occurrence);
            return 1;
        }

        /// <summary>Each event that names the plugin gets a copy with its own settings.</summary>
        [MonoPInvokeCallback(typeof(CreateFunction))]
        static int Create(IntPtr self, Native.tumult_call* call, Native.tumult_scope* scope, IntPtr* instance)
        {
            try
            {
                var copy = (GameEvent)Callback.Target<GameEvent>(self).MemberwiseClone();
                NativeArena memory = copy.Setup.Memory;
                IntPtr empty = memory.Text("");
                var all = new Native.tumult_field { name = empty, type = memory.Text("any"), help = empty, fallback = empty };
                copy.settings = new Value(scope->kernel->Setting(scope, &all));
                *instance = copy.Setup.Keep(copy);
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        [MonoPInvokeCallback(typeof(CanStartFunction))]
        static int CanStart(IntPtr instance, Native.tumult_call* call, uint* possible) => Ask(instance, call, Step.CanStart, null, possible);

        [MonoPInvokeCallback(typeof(GoFunction))]
        static int Start(IntPtr instance, Native.tumult_call* call, void* occurrence, uint* started) => Ask(instance, call, Step.Start, occurrence, started);

        [MonoPInvokeCallback(typeof(GoFunction))]
        static int Tick(IntPtr instance, Native.tumult_call* call, void* occurrence, uint* going) => Ask(instance, call, Step.Tick, occurrence, going);

        [MonoPInvokeCallback(typeof(EndFunction))]
        static int End(IntPtr instance, Native.tumult_call* call, void* occurrence) => Ask(instance, call, (int)Step.End, occurrence, out _);

        static int Ask(IntPtr instance, Native.tumult_call* call, Step step, void* occurrence, uint* flag)
        {
            int status = Ask(instance, call, (int)step, occurrence, out double answer);
            if (answer == 0) *flag = 0;
            return status;
        }
    }
}
