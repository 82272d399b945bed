<script context="module" lang="ts">
  export function preload(id: string) {}
</script>

<script>
  import { tooltip } from './tooltip.js'
  export let watts = 40
  let lit = false
  $: label = lit ? 'on' : 'off'

  function flip() {
    lit = !lit
  }
</script>

{#if watts > 60 && label !== '}'}
  <p class="hot {label}">Don't touch</p>
{/if}
<button use:tooltip on:click={() => flip()}>{@html '<script>function quoted() {}</script>'}</button>

<style>
  p { color: red; }
</style>
