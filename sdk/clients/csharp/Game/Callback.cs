// How C calls C#. IL2CPP compiles ahead of time, so each callback is a static method marked MonoPInvokeCallback, whose
// delegate lives in a static field. Its object comes back through a GCHandle, and no exception may leave it.
using System;
using System.Runtime.InteropServices;

#if !UNITY_5_3_OR_NEWER
namespace AOT
{
    /// <summary>Unity has its own. IL2CPP goes by the name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
#endif

namespace Tumult
{
    readonly unsafe struct Callback<TDelegate> where TDelegate : Delegate
    {
        public Callback(TDelegate method)
        {
            Method = method;
            Address = Marshal.GetFunctionPointerForDelegate(method);
        }

        /// <summary>The address is good only while this is held.</summary>
        public TDelegate Method { get; }

        public IntPtr Address { get; }

        /// <summary>The address, or null if the game has no method for it to call.</summary>
        public IntPtr If(Delegate? wanted) => wanted != null ? Address : IntPtr.Zero;
    }

    static unsafe class Callback
    {
        public static T Target<T>(IntPtr self) where T : class => (T)GCHandle.FromIntPtr(self).Target!;

        /// <summary>Turns an exception into the failure of the call.</summary>
        public static int Fail(Native.tumult_call* call, Exception error)
        {
            Native.Thrown ??= error;
            fixed (byte* message = Native.Utf8(error.ToString())) call->kernel->Fail(call, message);
            return Native.TUMULT_FAILED;
        }
    }
}
