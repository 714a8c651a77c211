//! Each provider's contract, over real HTTP, against a stand-in that refuses what the provider refuses.

mod anthropic;
mod caller;
mod compatible;
mod conversations;
mod gateways;
mod groq;
mod ollama;
mod openai;
mod rules;
mod streams;
mod transport;
