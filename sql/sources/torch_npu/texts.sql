-- The texts, which the decoder has interned.
-- Into: core.texts.
-- Storage: view.
FROM {{ ref('raw.torch_texts') }}
