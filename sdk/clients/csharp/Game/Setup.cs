using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using AOT;

namespace Tumult
{
    /// <summary>The game's plugin in one world. The kernel owns it, and has it free what it kept when the world ends.</summary>
    sealed unsafe class Setup
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void DestroyFunction(IntPtr self);

        static readonly Callback<DestroyFunction> OnDestroy = new(Destroy);

        readonly List<GCHandle> kept = new List<GCHandle>();
        readonly Dictionary<object, IntPtr> columns = new Dictionary<object, IntPtr>();

        public Setup(Native.tumult_scope* scope, bool replaying)
        {
            Scope = scope;
            Replaying = replaying;
            scope->kernel->Own(scope, Keep(this), OnDestroy.Address);
        }

        public Native.tumult_scope* Scope { get; }
        public NativeArena Memory { get; } = new NativeArena();
        /// <summary>The answers come from a recording, and the game is not asked.</summary>
        public bool Replaying { get; }

        /// <summary>The pointer by which a callback finds this object again.</summary>
        public IntPtr Keep(object target)
        {
            kept.Add(GCHandle.Alloc(target));
            return GCHandle.ToIntPtr(kept[^1]);
        }

        public void Provide<T>(string id, string name, T functions, object self) where T : struct
            => Scope->kernel->Provide(Scope, Memory.Text(id), Memory.Text(name), Memory.Copy(functions), Keep(self));

        public void Use<T>(ColumnKey<T> key) where T : unmanaged
        {
            var spec = new Native.tumult_column_spec
            {
                size = (uint)sizeof(Native.tumult_column_spec),
                type = key.Shape.Type,
                lanes = key.Shape.Lanes,
                table = Memory.Text(key.Table),
                name = Memory.Text(key.Column),
            };
            Scope->kernel->UseTable(Scope, spec.table, Native.TUMULT_READ, default);
            columns.Add(key, Scope->kernel->UseColumn(Scope, &spec, Native.TUMULT_READ));
        }

        public Native.tumult_column* Find(object key) => columns.TryGetValue(key, out IntPtr column)
            ? (Native.tumult_column*)column
            : throw new ArgumentException("this world's plugin did not have that column when the world was made", nameof(key));

        [MonoPInvokeCallback(typeof(DestroyFunction))]
        static void Destroy(IntPtr self)
        {
            Setup setup = Callback.Target<Setup>(self);
            setup.Memory.Dispose();
            setup.kept.ForEach(each => each.Free());
        }
    }
}
