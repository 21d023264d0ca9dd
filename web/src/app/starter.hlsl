// Change anything, and watch the diagrams.
cbuffer Frame : register(b0)
{
    float4x4 viewProjection;
    float2 viewport;
    float3 eye;
    float time;
};

struct Varyings
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
#ifdef USE_FOG
    float fog : FOG;
#endif
};

Texture2D<float4> Albedo : register(t0);
SamplerState Linear : register(s0);

Varyings VSMain(float3 position : POSITION,
                float2 uv : TEXCOORD0)
{
    return (Varyings)0;
}

float4 PSMain(Varyings input) : SV_Target
{
    return Albedo.Sample(Linear, input.uv);
}
