using System;
using System.Runtime.InteropServices;
using System.Threading;
using AOT;

namespace Tumult
{
    /// <summary>A WorldOptions as C takes it. A world and its forks share it, and the last to end frees it.</summary>
    sealed unsafe class Host : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate int DeclareFunction(Native.tumult_call* call);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate IntPtr ReadFunction(IntPtr self, IntPtr path, ulong* length);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void ListFunction(IntPtr self, IntPtr folder, IntPtr found, IntPtr list);

        static readonly Callback<DeclareFunction> OnDeclare = new(Declare);
        static readonly Callback<ReadFunction> OnRead = new(Read);
        static readonly Callback<ListFunction> OnList = new(List);

        /// <summary>The file that this thread last read, whose bytes must last until it reads another.</summary>
        [ThreadStatic] static GCHandle lastRead;

        readonly NativeArena memory = new NativeArena();
        readonly GamePlugin? plugin;
        readonly IContentFiles? files;
        readonly bool replaying;
        GCHandle self;
        int users = 1;

        public Native.tumult_options Options;

        public Host(WorldOptions given, bool replaying)
        {
            this.replaying = replaying;
            plugin = given.Plugin?.Copy();
            files = given.Files;
            Options = memory.Options(given.Scenario, given.Text, given.Settings.ToArray(), given.PluginFolders.ToArray(), given.Threads);
            Options.flags = (given.StopOnFault ? Native.TUMULT_STOP_ON_FAULT : 0) |
                (given.CheckAccess ? Native.TUMULT_CHECK_ACCESS : 0) | (given.Profile ? Native.TUMULT_PROFILE : 0);
            self = GCHandle.Alloc(this);
            Options.host = GCHandle.ToIntPtr(self);
            if (plugin != null)
            {
                Options.plugin_count = 1;
                Options.plugins = memory.Copy(memory.Copy(new Native.tumult_plugin
                {
                    size = (uint)sizeof(Native.tumult_plugin),
                    abi_version = Native.TUMULT_ABI_VERSION,
                    id = memory.Text(plugin.Id),
                    help = memory.Text("What the game answers"),
                    needs = memory.Text(plugin.Navigation != null ? "navigation" : ""),
                    declare = OnDeclare.Address,
                    kernel_size = (ulong)sizeof(Native.tumult_kernel),
                }));
            }
            if (files != null)
            {
                Options.files = memory.Copy(new Native.tumult_files
                {
                    size = (uint)sizeof(Native.tumult_files),
                    self = Options.host,
                    read = OnRead.Address,
                    list = OnList.Address,
                });
            }
        }

        /// <summary>Adds a user, who must dispose of it once.</summary>
        public Host Share()
        {
            Interlocked.Increment(ref users);
            return this;
        }

        public void Dispose()
        {
            if (Interlocked.Decrement(ref users) > 0) return;
            memory.Dispose();
            self.Free();
        }

        [MonoPInvokeCallback(typeof(DeclareFunction))]
        static int Declare(Native.tumult_call* call)
        {
            try
            {
                Host host = Callback.Target<Host>(call->scope->host);
                host.plugin?.Declare(new Setup(call->scope, host.replaying));
                return Native.TUMULT_OK;
            }
            catch (Exception error) { return Callback.Fail(call, error); }
        }

        [MonoPInvokeCallback(typeof(ReadFunction))]
        static IntPtr Read(IntPtr self, IntPtr path, ulong* length)
        {
            try
            {
                byte[]? bytes = Callback.Target<Host>(self).files!.Read(Native.Text(path));
                if (bytes == null) return IntPtr.Zero;
                if (lastRead.IsAllocated) lastRead.Free();
                lastRead = GCHandle.Alloc(bytes, GCHandleType.Pinned);
                *length = (ulong)bytes.Length;
                return lastRead.AddrOfPinnedObject();
            }
            catch (Exception error)
            {
                Native.Thrown ??= error;
                return IntPtr.Zero;
            }
        }

        [MonoPInvokeCallback(typeof(ListFunction))]
        static void List(IntPtr self, IntPtr folder, IntPtr found, IntPtr list)
        {
            try
            {
                foreach (string path in Callback.Target<Host>(self).files!.List(Native.Text(folder)))
                {
                    fixed (byte* text = Native.Utf8(path)) ((delegate* unmanaged[Cdecl]<IntPtr, byte*, void>)found)(list, text);
                }
            }
            catch (Exception error) { Native.Thrown ??= error; }
        }
    }
}
