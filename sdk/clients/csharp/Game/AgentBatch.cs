using System;
using System.Collections.Generic;

namespace Tumult
{
    /// <summary>The agents of one call, in no particular order. They are all at the same place in the same tree.</summary>
    public readonly unsafe ref struct AgentBatch
    {
        readonly NodeUse use;
        readonly Native.tumult_agent_batch* batch;

        internal AgentBatch(NodeUse use, Native.tumult_agent_batch* batch)
        {
            this.use = use;
            this.batch = batch;
        }

        /// <summary>How many there are.</summary>
        public int Count => (int)batch->count;

        /// <summary>Each one's row, by which to index the columns of agents.</summary>
        public ReadOnlySpan<int> Rows => new ReadOnlySpan<int>(batch->rows, Count);

        /// <summary>The id of the agent at this position in the batch.</summary>
        public Id Id(int index) => ((Id*)use.Raw->table->ids)[Rows[index]];

        /// <summary>Tells this place in a tree from every other. A halt should stop only what was started with its token.</summary>
        public uint Token => use.Raw->token;

        /// <summary>The names of a control node's children.</summary>
        public IReadOnlyList<string> Children => use.Children;

        /// <summary>One of the ports that content declares for the node.</summary>
        public Port Port(string name)
        {
            int index = Array.IndexOf(use.Ports, name);
            if (index >= 0) return new Port(use.Raw->ports + index, Rows);
            throw new ArgumentException($"`{use.Node.Name}` has no port `{name}`; it has [{string.Join(", ", use.Ports)}]", nameof(name));
        }

        /// <summary>What the node keeps for an agent while it runs. It is zero at the start, and is saved with the world.</summary>
        public ref T Memory<T>(int index) where T : unmanaged
        {
            if (sizeof(T) > use.Node.Memory)
            {
                throw new InvalidOperationException($"`{use.Node.Name}` needs `memory: {sizeof(T)}`, in C# and in content");
            }
            return ref *(T*)(batch->memory + (ulong)Rows[index] * batch->stride);
        }
    }

    /// <summary>One place in a tree where one of the game's nodes is used.</summary>
    sealed unsafe class NodeUse
    {
        public readonly Setup Setup;
        public readonly GameNode Node;
        public readonly Native.tumult_use* Raw;
        public readonly string[] Ports, Children;

        public NodeUse(Setup setup, GameNode node, Native.tumult_use* use)
        {
            Setup = setup;
            Node = node;
            Raw = use;
            Ports = new string[use->port_count];
            for (int index = 0; index < Ports.Length; index++) Ports[index] = Native.Text(use->ports[index].name);
            Children = new string[use->child_count];
            for (int index = 0; index < Children.Length; index++) Children[index] = Native.Text(use->children[index]);
        }
    }
}
