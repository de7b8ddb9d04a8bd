// embedder [V8'S FLAGS] -e SOURCE
//
// The least program that embeds V8. It knows nothing of the patches.

#include <memory>

#include "libplatform/libplatform.h"
#include "v8.h"

int main(int argc, char** argv) {
  v8::V8::SetFlagsFromCommandLine(&argc, argv, /*remove_flags=*/true);
  v8::V8::InitializeICUDefaultLocation(argv[0]);
  v8::V8::InitializeExternalStartupData(argv[0]);
  const std::unique_ptr<v8::Platform> platform =
      v8::platform::NewDefaultPlatform();
  v8::V8::InitializePlatform(platform.get());
  v8::V8::Initialize();

  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator_shared.reset(
      v8::ArrayBuffer::Allocator::NewDefaultAllocator());
  v8::Isolate* isolate = v8::Isolate::New(parameters);
  bool has_run;
  {
    v8::Isolate::Scope isolate_scope(isolate);
    v8::HandleScope handle_scope(isolate);
    v8::Local<v8::Context> context = v8::Context::New(isolate);
    v8::Context::Scope context_scope(context);
    v8::Local<v8::String> source =
        v8::String::NewFromUtf8(isolate, argv[argc - 1]).ToLocalChecked();
    v8::Local<v8::Script> script;
    has_run = v8::Script::Compile(context, source).ToLocal(&script) &&
              !script->Run(context).IsEmpty();
  }
  isolate->Dispose();
  v8::V8::Dispose();
  v8::V8::DisposePlatform();
  return has_run ? 0 : 1;
}
