// The game's nodes of behaviour trees. kinds/behaviour.h says when each method is called.
using System;
using System.Runtime.InteropServices;
using AOT;

namespace Tumult
{
    /// <summary>How a node stands.</summary>
    public enum Status : byte
    {
        /// <summary>It goes on, and is ticked again.</summary>
        Running = Native.TUMULT_NODE_RUNNING,
        /// <summary>It has ended well.</summary>
        Success = Native.TUMULT_NODE_SUCCESS,
        /// <summary>It has failed.</summary>
        Failure = Native.TUMULT_NODE_FAILURE,
    }

    /// <summary>A control node's choice: a child's number, as in <c>(Child)2</c>, or one of these.</summary>
    public enum Child : byte
    {
        /// <summary>No child is running. As an answer, the node fails.</summary>
        None = Native.TUMULT_NO_CHILD,
        /// <summary>The running child is halted and started afresh.</summary>
        Restart = Native.TUMULT_RESTART_CHILD,
        /// <summary>The node runs with no child, and chooses again in the next tick.</summary>
        Wait = Native.TUMULT_WAIT_CHILD,
        /// <summary>The node succeeds.</summary>
        Succeed = Native.TUMULT_SUCCEED_NOW,
    }

    /// <summary>Says for each agent whether a condition holds. The answers start as false.</summary>
    public delegate void ConditionMethod(Call call, AgentBatch agents, Span<bool> answers);

    /// <summary>Acts for each agent, and says how that stands. An answer that is left out is a fault.</summary>
    public delegate void ActionMethod(Call call, AgentBatch agents, Span<Status> answers);

    /// <summary>Stops what was running for each agent.</summary>
    public delegate void HaltMethod(Call call, AgentBatch agents);

    /// <summary>Replaces each agent's running child, or Child.None, with the child to run.</summary>
    public delegate void ChooseMethod(Call call, AgentBatch agents, Span<Child> children);

    /// <summary>Hears how a child ended. The node ends likewise unless that is changed; with Running it chooses again.</summary>
    public delegate void ChildEndedMethod(Call call, AgentBatch agents, int child, Span<Status> results);

    public sealed partial class GamePlugin
    {
        /// <summary>Answers a condition that content declares under `host_leaves`.</summary>
        public GamePlugin Condition(string name, ConditionMethod holds) => Action(name, (call, agents, answers) =>
        {
            Span<bool> flags = MemoryMarshal.Cast<Status, bool>(answers);
            holds(call, agents, flags);
            for (int index = 0; index < flags.Length; index++) answers[index] = flags[index] ? Status.Success : Status.Failure;
        });

        /// <summary>Answers an action. One that may be Running needs `tick`. `memory` is the bytes for each agent.</summary>
        public GamePlugin Action(string name, ActionMethod start, ActionMethod? tick = null, HaltMethod? halt = null, int memory = 0)
            => Add("node", name, new GameNode(name, memory) { Start = start, Tick = tick, Halt = halt }.Provide);

        /// <summary>Answers a control node or a decorator, which picks the one child to run in each tick.</summary>
        public GamePlugin Control(string name, ChooseMethod choose, ChildEndedMethod? childEnded = null, HaltMethod? halt = null, int memory = 0)
            => Add("node", name, new GameNode(name, memory) { Choose = choose, ChildEnded = childEnded, Halt = halt }.Provide);
    }

    sealed unsafe class GameNode
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int BindFunction(IntPtr self, Native.tumult_call* call, Native.tumult_use* use, IntPtr* bound);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int BatchFunction(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate int EndedFunction(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch, uint child);

        enum Step { Start, Tick, Halt, Choose, ChildEnded }

        static readonly Callback<BindFunction> OnBind = new(Bind);
        static readonly Callback<BatchFunction> OnStart = new(RunStart), OnTick = new(RunTick), OnHalt = new(RunHalt), OnChoose = new(RunChoose);
        static readonly Callback<EndedFunction> OnChildEnded = new(RunChildEnded);

        public readonly string Name;
        public readonly int Memory;
        public ActionMethod? Start, Tick;
        public HaltMethod? Halt;
        public ChooseMethod? Choose;
        public ChildEndedMethod? ChildEnded;

        public GameNode(string name, int memory)
        {
            if (memory < 0 || memory > Native.TUMULT_MOST_MEMORY)
            {
                throw new ArgumentOutOfRangeException(nameof(memory), $"a node may keep up to {Native.TUMULT_MOST_MEMORY} bytes");
            }
            Name = name;
            Memory = memory;
        }

        public void Provide(Setup setup)
        {
            if (setup.Replaying) return;
            var functions = new Native.tumult_behaviour
            {
                size = (uint)sizeof(Native.tumult_behaviour),
                memory_size = (uint)Memory,
                help = setup.Memory.Text(""),
                bind = OnBind.Address,
                start = OnStart.If(Start),
                tick = OnTick.If(Tick),
                halt = OnHalt.If(Halt),
                choose = OnChoose.If(Choose),
                child_ended = OnChildEnded.If(ChildEnded),
            };
            setup.Provide(Native.TUMULT_GAME_BEHAVIOUR_ID, Name, functions, Tuple.Create(setup, this));
        }

        [MonoPInvokeCallback(typeof(BindFunction))]
        static int Bind(IntPtr self, Native.tumult_call* call, Native.tumult_use* use, IntPtr* bound)
        {
            try
            {
                var (setup, node) = Callback.Target<Tuple<Setup, GameNode>>(self);
                *bound = setup.Keep(new NodeUse(setup, node, use));
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        [MonoPInvokeCallback(typeof(BatchFunction))]
        static int RunStart(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch) => Run(Step.Start, bound, call, batch);

        [MonoPInvokeCallback(typeof(BatchFunction))]
        static int RunTick(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch) => Run(Step.Tick, bound, call, batch);

        [MonoPInvokeCallback(typeof(BatchFunction))]
        static int RunHalt(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch) => Run(Step.Halt, bound, call, batch);

        [MonoPInvokeCallback(typeof(BatchFunction))]
        static int RunChoose(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch) => Run(Step.Choose, bound, call, batch);

        [MonoPInvokeCallback(typeof(EndedFunction))]
        static int RunChildEnded(IntPtr bound, Native.tumult_call* call, Native.tumult_agent_batch* batch, uint child)
            => Run(Step.ChildEnded, bound, call, batch, (int)child);

        static int Run(Step step, IntPtr bound, Native.tumult_call* raw, Native.tumult_agent_batch* batch, int child = 0)
        {
            try
            {
                NodeUse use = Callback.Target<NodeUse>(bound);
                var call = new Call(use.Setup, raw);
                var agents = new AgentBatch(use, batch);
                var answers = new Span<Status>(batch->answers, agents.Count);
                if (step is Step.Start or Step.Tick) answers.Clear();
                switch (step)
                {
                    case Step.Start: use.Node.Start!(call, agents, answers); break;
                    case Step.Tick: use.Node.Tick!(call, agents, answers); break;
                    case Step.Halt: use.Node.Halt!(call, agents); break;
                    case Step.Choose: use.Node.Choose!(call, agents, MemoryMarshal.Cast<Status, Child>(answers)); break;
                    default: use.Node.ChildEnded!(call, agents, child, answers); break;
                }
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(raw, error); }
        }
    }
}
