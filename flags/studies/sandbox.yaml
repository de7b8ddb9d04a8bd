version: 1
summary: V8's sandbox, on Octane and by operation. It needs `spectax build no-sandbox`
parts: [{ suite: octane }, { suite: micro }]
mitigations: [v8-sandbox]
blocks: 10
