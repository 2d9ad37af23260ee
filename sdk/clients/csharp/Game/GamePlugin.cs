using System;
using System.Collections.Generic;

namespace Tumult
{
    /// <summary>The methods by which a game answers within the tick. Pass it in <see cref="WorldOptions.Plugin"/>.</summary>
    /// <remarks>
    /// Each method answers for a whole batch. It may read the world through its Call, and may change the game, but must not
    /// call the World. Its answers are recorded. An exception fails the run. A world has what the plugin held when the
    /// world was made, and one plugin can serve many worlds.
    /// </remarks>
    public sealed partial class GamePlugin
    {
        readonly List<Action<Setup>> declarations = new List<Action<Setup>>();
        readonly HashSet<string> names = new HashSet<string>();

        /// <summary>The id is what errors call it, and must be that of no other plugin.</summary>
        public GamePlugin(string id = "game") => Id = id;

        internal string Id { get; }

        /// <summary>Lets the methods read a column, through <see cref="Call.Read{T}"/>.</summary>
        public ColumnKey<T> Reads<T>(string table, string column) where T : unmanaged
        {
            var key = new ColumnKey<T>(table, column);
            declarations.Add(setup => setup.Use(key));
            return key;
        }

        GamePlugin Add(string kind, string name, Action<Setup> declare)
        {
            if (!names.Add($"{kind} {name}")) throw new ArgumentException($"the {kind} `{name}` is already answered", nameof(name));
            declarations.Add(declare);
            return this;
        }

        internal GamePlugin Copy()
        {
            var copy = new GamePlugin(Id) { Navigation = Navigation };
            copy.declarations.AddRange(declarations);
            return copy;
        }

        internal void Declare(Setup setup)
        {
            foreach (Action<Setup> declare in declarations) declare(setup);
            Navigation?.Provide(setup, Id);
        }
    }
}
