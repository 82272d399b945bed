package irindex

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // each registers its format
	_ "image/jpeg"
	_ "image/png"
	"strings"
)

// A picture is the image_data of an element or a chunk.
type picture struct {
	Data   []byte `json:"base64_data"`
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Mode   string `json:"mode"`
}

// Image appends the content of an image file: PNG, JPEG, GIF, or any other
// format registered with package image. Only its header is read.
func (p *Prompt) Image(key string, file []byte) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return fmt.Errorf("reading the image %q: %w", key, err)
	}
	if config.Width <= 0 || config.Height <= 0 {
		return fmt.Errorf("the image %q has no pixels", key)
	}
	p.add(slot{kind: Image, key: key, image: &picture{
		Data: bytes.Clone(file), Format: strings.ToUpper(format),
		Width: config.Width, Height: config.Height, Mode: mode(config.ColorModel),
	}})
	return nil
}

// mode names a colour model as the Python Imaging Library does.
func mode(model color.Model) string {
	if _, indexed := model.(color.Palette); indexed {
		return "P"
	}
	switch model {
	case color.GrayModel:
		return "L"
	case color.Gray16Model:
		return "I;16"
	case color.CMYKModel:
		return "CMYK"
	case color.NRGBAModel, color.NRGBA64Model, color.NYCbCrAModel:
		return "RGBA"
	default:
		return "RGB"
	}
}
